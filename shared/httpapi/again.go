package httpapi

import (
	"context"
	"errors"
	"time"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/problem"
)

// Hold may keep a request waiting that began at some time, and found the bank unavailable. It reports whether to try it again.
type Hold func(ctx context.Context, began time.Time) (tryAgain bool)

// repeating marks a request that is on its way through the middleware once more.
type repeating struct{}

// handle runs a request, and runs it again for as long as hold asks for that.
func (hold Hold) handle(c *fiber.Ctx, began time.Time) error {
	ctx := c.UserContext()
	err := c.Next()
	var unknown error
	for err != nil && hold != nil && canRepeat(c, err) && hold(ctx, began) {
		if errors.Is(err, problem.ErrOutcomeUnknown) {
			unknown = err
		}
		began = time.Now()
		WithdrawReply(c)
		c.SetUserContext(ctx)
		c.Locals(repeating{}, true)
		err = c.RestartRouting()
	}
	if err != nil && unknown != nil { // any other refusal would say that nothing was done, and an earlier try may have done it
		WithdrawReply(c)
		return unknown
	}
	return err
}

// canRepeat reports whether a request that failed can be run again, with no risk that it takes effect twice.
func canRepeat(c *fiber.Ctx, err error) bool {
	if _, bodyIsGone := c.Locals(uploaded{}).(spent); bodyIsGone || !problem.IsUnavailable(err) || c.Path() == readyPath {
		return false
	}
	return !errors.Is(err, problem.ErrOutcomeUnknown) || fiber.IsMethodSafe(c.Method()) || c.Get(keyHeader) != ""
}

// WithdrawReply discards all that a handler wrote, even a Location or a cookie.
func WithdrawReply(c *fiber.Ctx) {
	correlation, closing := CorrelationID(c), c.Response().ConnectionClose()
	c.Response().Reset()
	c.Set(correlationHeader, correlation)
	c.Set(fiber.HeaderCacheControl, "no-store")
	if closing {
		c.Response().SetConnectionClose()
	}
}
