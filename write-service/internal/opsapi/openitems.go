package opsapi

import (
	"time"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/approval"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/openitem"
	"github.com/wonjang/wonjang/write-service/internal/operator"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

type openItemView struct {
	ID          id.OpenItem    `json:"open_item_id"`
	Kind        openitem.Kind  `json:"kind"`
	Cause       openitem.Cause `json:"cause"`
	Transfer    id.Transfer    `json:"transfer_id"`
	Account     id.Account     `json:"account_id"`
	Customer    id.Customer    `json:"customer_id"`
	Currency    money.Currency `json:"currency"`
	Amount      money.Amount   `json:"amount"`
	Outstanding money.Amount   `json:"outstanding"`
	WrittenOff  money.Amount   `json:"written_off"`
	InDoubt     bool           `json:"in_doubt"`
	CreatedAt   time.Time      `json:"created_at"`
}

func openItemOf(item openitem.Item) (id.OpenItem, openItemView) {
	item.CreatedAt = item.CreatedAt.UTC()
	return item.ID, openItemView(item)
}

func (a API) registerOpenItems(v1 fiber.Router) {
	item := inPath[id.OpenItem]("id")
	v1.Get("/open-items", a.read(a.listOpenItems))
	v1.Get("/open-items/:id", a.read(a.getOpenItem))
	v1.Post("/open-items/:id/collections", a.change(operator.Acting, "collection.request", item, a.requestToMove(approval.Collection)))
	v1.Post("/open-items/:id/placements", a.change(operator.Acting, "placement.request", item, a.requestToMove(approval.Placement)))
	v1.Post("/open-items/:id/write-offs", a.change(operator.Acting, "write_off.request", item, a.requestWriteOff))
}

func (a API) listOpenItems(c *fiber.Ctx, _ operator.Operator) error {
	var filter openitem.Filter
	if filter.OnlyOutstanding = c.Query("status") != ""; filter.OnlyOutstanding && c.Query("status") != "outstanding" {
		return problem.Field("status", "must be outstanding, or be left out")
	}
	if text := c.Query("transfer_id"); text != "" {
		wanted, err := id.Parse[id.Transfer](text)
		if err != nil {
			return problem.Field("transfer_id", err.Error())
		}
		filter.Transfer = &wanted
	}
	return httpapi.ListByID(c, func(before id.OpenItem, limit int) ([]openitem.Item, error) {
		return openitem.List(c.UserContext(), a.Pool, filter, before, limit)
	}, openItemOf)
}

func (a API) getOpenItem(c *fiber.Ctx, _ operator.Operator) error {
	item, err := openitem.Find(c.UserContext(), a.Pool, httpapi.PathID[id.OpenItem](c, "id"))
	if err != nil {
		return err
	}
	_, view := openItemOf(item)
	return httpapi.Send(c, fiber.StatusOK, view)
}

// clearing is what every request to clear an item has. With no amount, it is for all that is outstanding.
type clearing struct {
	Amount *money.Amount `json:"amount"`
	Reason string        `json:"reason"`
}

func (body clearing) request(checks *problem.Checks, kind approval.Kind, act audit.Act) approval.Request {
	asked := approval.Request{Kind: kind, OpenItem: id.OpenItem(act.Object.ID), Reason: body.Reason}
	if body.Amount != nil {
		asked.Amount = *body.Amount
		checks.Field("amount", transfer.CheckAmount(asked.Amount))
	}
	return asked
}

// requestToMove asks to clear an item from or into a customer's account.
func (a API) requestToMove(kind approval.Kind) func(*fiber.Ctx, audit.Act) error {
	return func(c *fiber.Ctx, act audit.Act) (err error) {
		var body struct {
			clearing
			Account *string `json:"account_id"`
		}
		if err := httpapi.Decode(c, &body); err != nil {
			return err
		}
		var checks problem.Checks
		asked := body.request(&checks, kind, act)
		if body.Account != nil {
			asked.Account, err = id.Parse[id.Account](*body.Account)
			checks.Field("account_id", err)
		}
		return a.request(c, act, asked, checks)
	}
}

func (a API) requestWriteOff(c *fiber.Ctx, act audit.Act) error {
	var body clearing
	if err := httpapi.Decode(c, &body); err != nil {
		return err
	}
	var checks problem.Checks
	asked := body.request(&checks, approval.WriteOff, act)
	return a.request(c, act, asked, checks)
}
