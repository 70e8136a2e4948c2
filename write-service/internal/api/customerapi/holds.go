package customerapi

import (
	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/api/customerapi/model"
	"github.com/wonjang/wonjang/write-service/internal/domain/hold"
	"github.com/wonjang/wonjang/write-service/internal/retail/session"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

// listHolds tells a customer what the bank's own systems have set aside in an account.
func (a API) listHolds(c *fiber.Ctx, caller session.Caller) error {
	account := httpapi.PathID[id.Account](c, "id")
	return httpapi.ListByID(c,
		func(before id.Hold, limit int) ([]hold.Hold, error) {
			holds, err := tables.ListHoldsOn(c.UserContext(), a.Pool, account, hold.Open, before, limit)
			return holds, a.confirmAccess(c, caller, account, err)
		},
		func(h hold.Hold) (id.Hold, model.AccountHold) {
			return h.ID, model.AccountHold{
				HoldID: h.ID, Amount: h.Held(), Currency: h.Currency, Description: h.Description, PlacedAt: h.PlacedAt.UTC(), ExpiresAt: h.ExpiresAt.UTC(),
			}
		})
}
