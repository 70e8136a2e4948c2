package customerapi

import (
	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/mode"
)

// from keeps a route closed until a recovery has reached a step.
func (a API) from(step mode.Mode, handle fiber.Handler) fiber.Handler {
	return func(c *fiber.Ctx) error {
		if !a.Mode.Terms().Mode.Reached(step) {
			return problem.ErrRecovering
		}
		return handle(c)
	}
}
