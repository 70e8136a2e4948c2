package customerapi

import (
	"errors"
	"slices"
	"strconv"
	"time"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/api/customerapi/model"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/retail/payment"
	"github.com/wonjang/wonjang/write-service/internal/retail/session"
)

// transferOf returns a transfer as one customer may see it, with its message in the request's language.
func transferOf(c *fiber.Ctx, viewer session.Caller, t transfer.Transfer) model.Transfer {
	view := model.Transfer{
		TransferID: t.ID, Status: model.Status(t.Status()), Message: t.Status().Message(c.Get(fiber.HeaderAcceptLanguage)),
		SourceAccountID: t.Source, Destination: destinationOf(t.Destination),
		Amount: t.Amount, Currency: t.Currency, Memo: t.Memo,
		Hold: model.Hold(t.Hold), ExecuteAt: t.ExecuteAt.UTC(), DelegationID: t.Delegation, BatchID: t.Batch, RecallStatus: string(t.RecallStatus()),
		SourceVersion: t.SourceVersion, CreatedAt: t.CreatedAt.UTC(), UpdatedAt: t.UpdatedAt.UTC(),
	}
	switch t.Status() {
	case transfer.Received:
		view.PendingReason = "risk_review"
	case transfer.Failed:
		view.Reason, view.Retryable = string(t.Reason()), new(t.Reason().Retryable())
	case transfer.Reserved:
		view.PendingReason = "network"
		if t.Scheduled() {
			view.PendingReason = "scheduled"
		}
	case transfer.Unknown:
		view.PendingReason, view.LastCheckedAt = "network", t.NetworkState.LastCheckedAt.UTC()
	default:
	}
	// An escrow's recipient is not told how busy the sender's account is, or that it is frozen or blocked.
	if viewer.Customer != t.Caller() && viewer.Customer != t.Payer() {
		view.SourceVersion, view.DelegationID = 0, id.Delegation{}
		if view.Reason != "" && t.Reason() != transfer.Cancelled {
			view.Reason = "declined"
		}
	}
	return view
}

func destinationOf(d transfer.Destination) model.Destination {
	return model.Destination{BankCode: d.BankCode, AccountNumber: d.AccountNumber}
}

// sendTransfer answers with a transfer. While it is open, Retry-After says when to ask again.
func sendTransfer(c *fiber.Ctx, status int, viewer session.Caller, t transfer.Transfer) error {
	if t.Status().Open() {
		wait := min(max(t.ExecuteAt.Sub(clock.Now()), time.Second), time.Minute)
		if !t.Scheduled() {
			wait = time.Second
		}
		c.Set(fiber.HeaderRetryAfter, strconv.Itoa(int(wait.Seconds())))
	}
	return httpapi.Send(c, status, transferOf(c, viewer, t))
}

func (a API) getTransfer(c *fiber.Ctx, caller session.Caller) error {
	t, err := payment.Find(c.UserContext(), a.Pool, caller.Customer, httpapi.PathID[id.Transfer](c, "id"))
	if err := a.confirmSession(c, caller, err); err != nil {
		return err
	}
	return sendTransfer(c, fiber.StatusOK, caller, t)
}

func (a API) listTransfers(c *fiber.Ctx, caller session.Caller) error {
	filter, err := readFilter(c)
	if err != nil {
		return err
	}
	page, err := httpapi.ReadPage[payment.Position](c)
	if err != nil {
		return err
	}
	transfers, next, err := payment.List(c.UserContext(), a.Pool, caller.Customer, filter, page.After, page.Limit)
	if err := a.confirmSession(c, caller, err); err != nil {
		return err
	}
	list := httpapi.List[model.Transfer]{NextCursor: httpapi.Cursor(c, next)}
	for _, t := range transfers {
		list.Items = append(list.Items, transferOf(c, caller, t))
	}
	return httpapi.Send(c, fiber.StatusOK, list)
}

func readFilter(c *fiber.Ctx) (filter payment.Filter, err error) {
	var checks problem.Checks
	filter, err = payment.FilterByStatus(c.Query("status"))
	checks.Field("status", err)
	filter.Role = payment.Role(c.Query("role", string(payment.Sender)))
	if !slices.Contains([]payment.Role{payment.Sender, payment.Owner, payment.Recipient}, filter.Role) {
		checks.Field("role", errors.New("must be sender, owner or recipient"))
	}
	if account := c.Query("account_id"); account != "" {
		filter.Account, err = id.Parse[id.Account](account)
		checks.Field("account_id", err)
	}
	if key := c.Query("idempotency_key"); key != "" {
		filter.Key, err = httpapi.ParseIdempotencyKey(key)
		checks.Field("idempotency_key", err)
		if filter.Role != payment.Sender {
			checks.Field("role", errors.New("must be sender with idempotency_key, since a key is its sender's own"))
		}
	}
	return filter, checks.Err()
}
