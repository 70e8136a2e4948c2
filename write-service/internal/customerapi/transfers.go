package customerapi

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"time"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/payment"
	"github.com/wonjang/wonjang/write-service/internal/session"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

type transferView struct {
	ID            id.Transfer           `json:"transfer_id"`
	Status        transfer.Status       `json:"status"`
	Message       string                `json:"message"`
	Reason        transfer.Reason       `json:"reason,omitzero"`
	Retryable     *bool                 `json:"retryable,omitzero"`
	PendingReason string                `json:"pending_reason,omitzero"`
	RecallStatus  transfer.RecallStatus `json:"recall_status,omitzero"`
	LastCheckedAt time.Time             `json:"last_checked_at,omitzero"`
	Source        id.Account            `json:"source_account_id"`
	Destination   transfer.Destination  `json:"destination"`
	Amount        money.Amount          `json:"amount"`
	Currency      money.Currency        `json:"currency"`
	Memo          string                `json:"memo,omitzero"`
	Hold          transfer.Hold         `json:"hold,omitzero"`
	ExecuteAt     time.Time             `json:"execute_at,omitzero"`
	Delegation    id.Delegation         `json:"delegation_id,omitzero"`
	SourceVersion int64                 `json:"source_version"`
	CreatedAt     time.Time             `json:"created_at"`
	UpdatedAt     time.Time             `json:"updated_at"`
}

func viewOf(c *fiber.Ctx, viewer session.Caller, t transfer.Transfer) transferView {
	view := transferView{
		ID: t.ID, Status: t.Status(), Message: t.Status().Message(c.Get(fiber.HeaderAcceptLanguage)),
		Source: t.Source, Destination: t.Destination, Amount: t.Amount, Currency: t.Currency, Memo: t.Memo,
		Hold: t.Hold, ExecuteAt: t.ExecuteAt.UTC(), Delegation: t.Delegation, RecallStatus: t.RecallStatus(),
		SourceVersion: t.SourceVersion, CreatedAt: t.CreatedAt.UTC(), UpdatedAt: t.UpdatedAt.UTC(),
	}
	switch t.Status() {
	case transfer.Received:
		view.PendingReason = "risk_review"
	case transfer.Failed:
		view.Reason, view.Retryable = t.Reason(), new(t.Reason().Retryable())
	case transfer.Reserved:
		view.PendingReason = "network"
		if t.Scheduled() {
			view.PendingReason = "scheduled"
		}
	case transfer.Unknown:
		view.PendingReason, view.LastCheckedAt = "network", t.Network.LastCheckedAt.UTC()
	default:
	}
	// An escrow's recipient is not told how busy the sender's account is, or that it is frozen or blocked.
	if viewer.Customer != t.Caller() && viewer.Customer != t.Payer() {
		view.SourceVersion, view.Delegation = 0, id.Delegation{}
		if view.Reason != "" && view.Reason != transfer.Cancelled {
			view.Reason = "declined"
		}
	}
	return view
}

func sendTransfer(c *fiber.Ctx, status int, viewer session.Caller, t transfer.Transfer) error {
	if t.Status().Open() {
		wait := min(max(t.ExecuteAt.Sub(clock.Now()), time.Second), time.Minute)
		if !t.Scheduled() {
			wait = time.Second
		}
		c.Set(fiber.HeaderRetryAfter, strconv.Itoa(int(wait.Seconds())))
	}
	return httpapi.Send(c, status, viewOf(c, viewer, t))
}

// confirm comes after a read. It checks that the caller is still signed in, and
// makes sure that what was read is durable before anyone is told.
func (a API) confirm(c *fiber.Ctx, caller session.Caller, readErr error) error {
	return cmp.Or(a.Committer.Do(c.UserContext(), &session.Check{Caller: caller}), readErr)
}

func (a API) getTransfer(c *fiber.Ctx, caller session.Caller) error {
	t, err := payment.Find(c.UserContext(), a.Pool, caller.Customer, httpapi.PathID[id.Transfer](c, "id"))
	if err := a.confirm(c, caller, err); err != nil {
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
	if err := a.confirm(c, caller, err); err != nil {
		return err
	}
	list := httpapi.List[transferView]{NextCursor: httpapi.Cursor(c, next)}
	for _, t := range transfers {
		list.Items = append(list.Items, viewOf(c, caller, t))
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
