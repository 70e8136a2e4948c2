package service

import (
	"context"
	"fmt"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/problem"
)

// confirmReplies holds back the reply to any request that has used the database, until
// a synchronous standby has all that it saw. A refusal is held too, since "it was
// cancelled already" tells of a commit as much as a success does.
//
// The group commit and the balance reader work under contexts of their own, and confirm
// what they read in the same round trip. So a transfer or a balance passes at no cost.
func confirmReplies(barrier *postgres.Barrier) fiber.Handler {
	return func(c *fiber.Ctx) error {
		ctx, used := postgres.TrackUse(c.UserContext())
		c.SetUserContext(ctx)
		err := c.Next()
		if !used.Load() {
			return err
		}
		mayHaveWritten := !fiber.IsMethodSafe(c.Method())
		if mayHaveWritten && postgres.Unanswered(err) {
			return fmt.Errorf("%w: %w", problem.ErrOutcomeUnknown, err)
		}
		if problem.IsUnavailable(err) || c.Response().StatusCode() == fiber.StatusServiceUnavailable {
			return err // a 503 reveals nothing that was read
		}
		unconfirmed := barrier.Wait(context.WithoutCancel(ctx)) // an upload outlasts the request's deadline
		if unconfirmed == nil {
			return err
		}
		httpapi.WithdrawReply(c)
		if mayHaveWritten {
			return fmt.Errorf("%w: %w", problem.ErrOutcomeUnknown, unconfirmed)
		}
		return unconfirmed
	}
}
