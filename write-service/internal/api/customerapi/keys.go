package customerapi

import (
	"github.com/gofiber/fiber/v2"
	"github.com/google/uuid"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/retail/session"
	"github.com/wonjang/wonjang/write-service/internal/store/idempotency"
)

// reserveID returns the id that a request's idempotency key stands for, and whether the key had been used before.
// With no key it returns a new id. A session that has ended reserves nothing.
func reserveID[T id.Any](a API, c *fiber.Ctx, caller session.Caller) (reserved T, repeated bool, err error) {
	fresh := id.New[T]()
	keyed, err := httpapi.OptionalKey(c)
	if err != nil || keyed.Key == "" {
		return fresh, false, err
	}
	if err := a.confirmSession(c, caller, nil); err != nil {
		return fresh, false, err
	}
	reserved, err = idempotency.Reserve(c.UserContext(), a.Pool, uuid.UUID(caller.Customer), keyed.Key, keyed.Hash, fresh)
	return reserved, reserved != fresh, err
}
