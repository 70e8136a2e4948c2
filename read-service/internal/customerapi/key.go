package customerapi

import (
	"fmt"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/read-service/internal/ledger"
	"github.com/wonjang/wonjang/shared/problem"
)

// WithRightKey lets no token be judged by a key that is not known to be the write service's.
func WithRightKey(key *ledger.KeyCheck) fiber.Handler {
	return func(c *fiber.Ctx) error {
		if err := key.Err(); err != nil {
			return fmt.Errorf("%w: %w", problem.ErrUnavailable, err)
		}
		return c.Next()
	}
}
