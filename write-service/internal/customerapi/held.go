package customerapi

import (
	"time"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/held"
	"github.com/wonjang/wonjang/write-service/internal/payment"
	"github.com/wonjang/wonjang/write-service/internal/session"
)

func (a API) cancel(c *fiber.Ctx, caller session.Caller) error {
	t, err := payment.Find(c.UserContext(), a.Pool, caller.Customer, httpapi.PathID[id.Transfer](c, "id"))
	if err != nil {
		return a.confirm(c, caller, err)
	}
	cancel := &held.Cancel{Caller: caller, About: t}
	if err := a.Committer.Do(c.UserContext(), cancel); err != nil {
		return err
	}
	return sendTransfer(c, fiber.StatusOK, caller, cancel.Transfer)
}

func (a API) release(c *fiber.Ctx, caller session.Caller) error {
	arrived := time.Now()
	t, err := payment.Find(c.UserContext(), a.Pool, caller.Customer, httpapi.PathID[id.Transfer](c, "id"))
	if err != nil {
		return a.confirm(c, caller, err)
	}
	release := &held.Release{Rules: a.Rules, Caller: caller, About: t}
	if err := a.Committer.Do(c.UserContext(), release); err != nil {
		return err
	}
	return sendTransfer(c, fiber.StatusOK, caller, a.Courier.Send(c.UserContext(), release.Transfer, release.Order, arrived, caller.CorrelationID))
}
