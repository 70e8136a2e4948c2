package customerapi

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"time"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/mask"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/api/customerapi/model"
	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/platform/wording"
	"github.com/wonjang/wonjang/write-service/internal/retail/payment"
	"github.com/wonjang/wonjang/write-service/internal/retail/session"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

func languageOf(c *fiber.Ctx) wording.Language {
	return wording.Accepted(c.Get(fiber.HeaderAcceptLanguage))
}

// transferOf returns a transfer as a customer who has a role in it may see it.
func transferOf(c *fiber.Ctx, viewer session.Caller, t transfer.Transfer) model.Transfer {
	if viewer.Customer != t.Caller() && viewer.Customer != t.Payer() {
		return recipientsView(c, t)
	}
	return sendersView(c, t)
}

// sendersView returns all that a customer may see of a transfer, with its message in the request's language.
func sendersView(c *fiber.Ctx, t transfer.Transfer) model.Transfer {
	view := model.Transfer{
		TransferID: t.ID, Status: model.Status(t.Status()), Message: t.Message(languageOf(c)),
		SourceAccountID: t.Source.String(), Destination: destinationOf(t.Destination),
		Amount: t.Amount, Currency: t.Currency, Memo: t.Memo, Fee: t.Fee, Limit: string(t.LastStep().Limit), StandingOrderID: t.StandingOrder,
		Hold: model.Hold(t.Hold), ExecuteAt: t.ExecuteAt.UTC(), DelegationID: t.Delegation, BatchID: t.Batch, RecallStatus: string(t.RecallStatus()),
		SourceVersion: t.SourceVersion, CreatedAt: t.CreatedAt.UTC(), UpdatedAt: t.UpdatedAt.UTC(),
	}
	switch t.Status() {
	case transfer.Received:
		view.PendingReason = "risk_review"
	case transfer.Failed:
		view.Reason, view.Retryable = string(t.Reason()), new(t.Reason().Retryable() && !t.Withheld())
	case transfer.Reserved:
		view.PendingReason = "network"
		if t.Scheduled() {
			view.PendingReason = "scheduled"
		}
	case transfer.Unknown:
		view.PendingReason, view.LastCheckedAt = "network", t.NetworkState.LastCheckedAt.UTC()
	default:
	}
	return view
}

// onlookersView is for someone who has a transfer in the history of its source account, and did not send it: a delegate, or
// the holder of money that the bank has sent back. Like that history, it does not give them the other account's whole number.
func onlookersView(c *fiber.Ctx, t transfer.Transfer) model.Transfer {
	view := sendersView(c, t)
	view.Destination.AccountNumber = mask.AccountNumber(t.Destination.AccountNumber)
	view.DelegationID, view.BatchID, view.StandingOrderID = id.Delegation{}, id.Batch{}, id.StandingOrder{}
	return view
}

// recipientsView leaves out how the money was sent and at what cost, how busy the sender's account is, and that it is frozen or blocked.
func recipientsView(c *fiber.Ctx, t transfer.Transfer) model.Transfer {
	view := sendersView(c, t)
	view.Incoming, view.Message = true, t.MessageToRecipient(languageOf(c))
	view.SourceVersion, view.Fee, view.Limit = 0, 0, ""
	view.DelegationID, view.BatchID, view.StandingOrderID = id.Delegation{}, id.Batch{}, id.StandingOrder{}
	if t.Hold != transfer.Escrow {
		view.SourceAccountID, view.Hold, view.ExecuteAt = "", "", time.Time{}
	}
	if view.Reason != "" && t.Reason() != transfer.Cancelled {
		view.Reason = "declined"
	}
	return view
}

func destinationOf(d transfer.Destination) model.Destination {
	return model.Destination{BankCode: d.BankCode, AccountNumber: d.AccountNumber}
}

func sendTransfer(c *fiber.Ctx, status int, viewer session.Caller, t transfer.Transfer) error {
	return sendView(c, status, t, transferOf(c, viewer, t))
}

// sendView answers with a view of a transfer. While that is open, Retry-After says when to ask again.
func sendView(c *fiber.Ctx, status int, t transfer.Transfer, view model.Transfer) error {
	if t.Status().Open() {
		wait := min(max(t.ExecuteAt.Sub(clock.Now()), time.Second), time.Minute)
		if !t.Scheduled() {
			wait = time.Second
		}
		c.Set(fiber.HeaderRetryAfter, strconv.Itoa(int(wait.Seconds())))
	}
	return httpapi.Send(c, status, view)
}

func (a API) getTransfer(c *fiber.Ctx, caller session.Caller) error {
	ctx := postgres.Untracked(c.UserContext()) // confirmSession waits for the standby, so the reply need not
	t, err := tables.FindTransferToShow(ctx, a.Pool, httpapi.PathID[id.Transfer](c, "id"))
	viewer := customer.Customer{ID: caller.Customer}
	if err == nil && viewer.ID != t.Caller() { // anyone else may see it through their accounts
		viewer, err = tables.FindCustomer(ctx, a.Pool, viewer.ID)
	}
	if err := a.confirmSession(c, caller, err); err != nil {
		return err
	}
	switch payment.SideOf(viewer, t) { //nolint:exhaustive // it gives no other
	case payment.Sender:
		if caller.Customer != t.Caller() && caller.Customer != t.Owner {
			return sendView(c, fiber.StatusOK, t, onlookersView(c, t))
		}
		return sendView(c, fiber.StatusOK, t, sendersView(c, t))
	case payment.Recipient:
		view := recipientsView(c, t)
		if view.Sender, err = a.senderOf(c.UserContext(), t); err != nil {
			return err
		}
		return sendView(c, fiber.StatusOK, t, view)
	}
	return problem.Missing("transfer")
}

// senderOf returns who has paid a transfer, as its recipient's history shows them.
func (a API) senderOf(ctx context.Context, t transfer.Transfer) (*model.Sender, error) {
	switch {
	case t.Rail == transfer.Incoming && t.Sender != nil:
		return &model.Sender{Name: t.Sender.Name, BankCode: t.Sender.BankCode, AccountNumber: mask.AccountNumber(t.Sender.AccountNumber)}, nil
	case t.Rail != transfer.Internal || !t.Booked():
		return nil, nil
	}
	holder, err := queries.Expecting("account", a.Pool).GetAccountHolder(ctx, t.Source)
	return &model.Sender{Name: holder.Name, BankCode: a.BankCode, AccountNumber: mask.AccountNumber(holder.Number)}, err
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
	transfers, next, err := payment.List(postgres.Untracked(c.UserContext()), a.Pool, caller.Customer, filter, page.After, page.Limit)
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
