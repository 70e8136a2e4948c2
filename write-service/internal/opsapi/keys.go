package opsapi

import (
	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/idempotency"
)

// idToCreate returns the id of what a request creates: the fresh one, or the one that its key stands for.
func idToCreate[T id.Any](a API, c *fiber.Ctx, act audit.Act, fresh T) (T, error) {
	keyed, err := httpapi.OptionalKey(c)
	if err != nil {
		return fresh, err
	}
	reserved, err := idempotency.Reserve(c.UserContext(), a.Pool, act.Actor, keyed.Key, keyed.Hash, fresh)
	if reserved != fresh {
		httpapi.MarkReplayed(c)
	}
	return reserved, err
}
