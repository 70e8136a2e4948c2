package customerapi

import (
	"encoding/binary"
	"time"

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
	return reserve(a, c, caller, id.New[T]())
}

// reserveTime is reserveID for a request that is about a time, so that a repeat is about the same one.
func (a API) reserveTime(c *fiber.Ctx, caller session.Caller, fresh time.Time) (time.Time, error) {
	var asID id.Event
	binary.BigEndian.PutUint64(asID[:], uint64(fresh.UnixMicro()))
	asID, _, err := reserve(a, c, caller, asID)
	return time.UnixMicro(int64(binary.BigEndian.Uint64(asID[:]))), err //nolint:gosec // it is read back as it was written
}

func reserve[T id.Any](a API, c *fiber.Ctx, caller session.Caller, fresh T) (reserved T, repeated bool, err error) {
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
