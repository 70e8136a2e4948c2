package route

import (
	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/staff"
)

// JSONBody reads a command's body.
func JSONBody[Body any](c *fiber.Ctx, r *staff.Request[Body]) error {
	return httpapi.Decode(c, &r.Body)
}

// OptionalJSONBody reads it if there is one.
func OptionalJSONBody[Body any](c *fiber.Ctx, r *staff.Request[Body]) error {
	if len(c.Request().Body()) == 0 {
		return nil
	}
	return JSONBody(c, r)
}

// RequiredKey reads the idempotency key of a command that stores its whole request.
func RequiredKey[Body any](c *fiber.Ctx, r *staff.Request[Body]) error {
	key, err := httpapi.IdempotencyKey(c)
	r.Key = staff.Key{Text: key, OnReplay: func() { httpapi.MarkReplayed(c) }}
	return err
}

// OptionalKey hashes the body, so it comes after the reader that decodes that.
func OptionalKey[Body any](c *fiber.Ctx, r *staff.Request[Body]) error {
	keyed, err := httpapi.OptionalKey(c)
	r.Key = staff.Key{Text: keyed.Key, Hash: keyed.Hash, OnReplay: func() { httpapi.MarkReplayed(c) }}
	return err
}

// HashedKey is OptionalKey for a command that must have a key.
func HashedKey[Body any](c *fiber.Ctx, r *staff.Request[Body]) error {
	if err := RequiredKey(c, r); err != nil {
		return err
	}
	return OptionalKey(c, r)
}

// Nothing is for a query that takes no input.
func Nothing(*fiber.Ctx) (staff.None, error) { return staff.None{}, nil }

// PathID reads the id in the path. Text that is no such id gives the zero id, which names nothing.
func PathID[T id.Any](c *fiber.Ctx) (T, error) { return httpapi.PathID[T](c, "id"), nil }

// WithPage returns a selection with the request's limit and cursor.
func WithPage[Filter, Position any](c *fiber.Ctx, wanted staff.Selection[Filter, Position]) (staff.Selection[Filter, Position], error) {
	page, err := httpapi.ReadPage[Position](c)
	wanted.Limit, wanted.After = page.Limit, page.After
	return wanted, err
}
