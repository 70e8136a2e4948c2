// Package correction is how operators move money or give access: adjustments, reversals,
// forced resolutions, the clearing of open items, devices and new operators. One operator
// requests it, and it is done when another approves.
package correction

import (
	"cmp"
	"context"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/approval"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/interbank"
	"github.com/wonjang/wonjang/write-service/internal/ledger"
	"github.com/wonjang/wonjang/write-service/internal/onboarding"
	"github.com/wonjang/wonjang/write-service/internal/openitem"
	"github.com/wonjang/wonjang/write-service/internal/operator"
	"github.com/wonjang/wonjang/write-service/internal/payment"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

// Desk takes requests, and finds them again.
type Desk struct {
	Pool  *pgxpool.Pool
	Trail audit.Trail
}

// Request stores a request, or returns the one that the operator's key, if they gave one,
// already stands for. It moves no money, so it needs no lock but the key's unique index.
func (d Desk) Request(ctx context.Context, act audit.Act, key string, asked approval.Request) (stored approval.Approval, replayed bool, err error) {
	err = pgx.BeginFunc(ctx, d.Pool, func(tx pgx.Tx) (err error) {
		if stored, replayed, err = Store(ctx, tx, id.Operator(act.Actor), key, asked); err != nil {
			return err
		}
		return d.Trail.Write(ctx, tx, clock.Now(), act.Allowed(detailsOf(stored)))
	})
	return stored, replayed, postgres.Explain(err)
}

// Store is Request within a transaction, which the caller audits, and rolls back on an error.
func Store(ctx context.Context, tx pgx.Tx, by id.Operator, key string, asked approval.Request) (stored approval.Approval, replayed bool, err error) {
	fresh := approval.Approval{ID: id.New[id.Approval](), Request: asked}
	impossible, err := lookInto(ctx, tx, &fresh)
	if err != nil {
		return stored, false, err
	}
	key = cmp.Or(key, "\n"+fresh.ID.String()) // which no header can spell
	if _, err := tx.Exec(ctx, `
		INSERT INTO approvals (id, requested_by, idempotency_key, kind, transfer_id, outcome, account_id, direction, amount, currency, reason, attempt, from_status, access, open_item_id)
		VALUES ($1, $2, $3, $4, $5, nullif($6, ''), $7, nullif($8, ''), $9, $10, $11, $12, $13, $14, $15) ON CONFLICT (requested_by, idempotency_key) DO NOTHING`,
		fresh.ID, by, key, fresh.Kind, fresh.Transfer, fresh.Outcome, fresh.Account, fresh.Direction, fresh.Amount, fresh.Currency, fresh.Reason,
		fresh.Attempt, fresh.From, fresh.AccessColumn(), fresh.OpenItem); err != nil {
		return stored, false, err
	}
	stored, err = postgres.One(ctx, tx, "approval", approval.Scan, approval.Select+`WHERE requested_by = $1 AND idempotency_key = $2`, by, key)
	switch {
	case err != nil:
		return stored, false, err
	case stored.ID == fresh.ID:
		return stored, false, impossible
	case !asked.Repeats(stored.Request):
		return stored, true, transfer.ErrKeyReused
	}
	return stored, true, nil
}

// lookInto fills in what a new request takes from the thing that it is about, and says why
// the request cannot be made now, if it cannot. A repeat of an earlier one is answered all the same.
func lookInto(ctx context.Context, tx pgx.Tx, fresh *approval.Approval) (impossible, err error) {
	switch fresh.Kind {
	case approval.Device:
		return nil, nil // whoever asks has just found the customer
	case approval.Operator:
		return operator.CheckNameIsFree(ctx, tx, fresh.Access.Name), nil
	case approval.Collection, approval.Placement, approval.WriteOff:
		return lookIntoItem(ctx, tx, fresh)
	case approval.Adjustment:
		account, err := onboarding.FindAccount(ctx, tx, fresh.Account)
		if fresh.Currency = account.Currency; err != nil || fresh.Direction != ledger.Debit {
			return nil, err
		}
		items, err := postgres.All(ctx, tx, openitem.Scan, openitem.OfOwners, []id.Account{account.ID})
		return checkOwesNothing(slices.Values(items), account), err
	default:
		t, err := payment.FindAny(ctx, tx, fresh.Transfer)
		if err != nil {
			return nil, err
		}
		fresh.Account, fresh.Amount, fresh.Currency = t.Source, t.Amount, t.Currency
		if fresh.Kind == approval.Resolution {
			fresh.From = t.Status()
			fresh.Attempt, impossible = interbank.AttemptToResolve(t, fresh.Attempt)
		}
		return cmp.Or(impossible, Possible(fresh.Request, t)), nil
	}
}

func detailsOf(a approval.Approval) any {
	return struct {
		ID        id.Approval `json:"approval_id"`
		Direction string      `json:"direction,omitzero"`
		Outcome   string      `json:"outcome,omitzero"`
		Amount    int64       `json:"amount,omitzero"`
		Roles     []string    `json:"roles,omitzero"`
		Device    id.Device   `json:"device_id,omitzero"`
		OpenItem  id.OpenItem `json:"open_item_id,omitzero"`
	}{a.ID, string(a.Direction), string(a.Outcome), int64(a.Amount), a.Access.Roles, a.Device, a.OpenItem}
}

// Find returns a request.
func (d Desk) Find(ctx context.Context, wanted id.Approval) (approval.Approval, error) {
	return postgres.One(ctx, d.Pool, "approval", approval.Scan, approval.Select+`WHERE id = $1`, wanted)
}

// List returns requests older than before, newest first. An empty status means any.
func (d Desk) List(ctx context.Context, status approval.Status, before id.Approval, limit int) ([]approval.Approval, error) {
	const older = `id < $1 ORDER BY id DESC LIMIT $2`
	if status == "" {
		return postgres.All(ctx, d.Pool, approval.Scan, approval.Select+`WHERE `+older, before, limit)
	}
	return postgres.All(ctx, d.Pool, approval.Scan, approval.Select+`WHERE status = $3 AND `+older, before, limit, status)
}

// HasKey reports whether an operator has made a request under a key.
func (d Desk) HasKey(ctx context.Context, by id.Operator, key string) (bool, error) {
	return postgres.One(ctx, d.Pool, "approval", pgx.RowTo[bool], `SELECT EXISTS (SELECT FROM approvals WHERE requested_by = $1 AND idempotency_key = $2)`, by, key)
}

// AwaitsCredit reports whether a request that is pending would pay money to a customer.
func (d Desk) AwaitsCredit(ctx context.Context, payee id.Customer) (bool, error) {
	return postgres.One(ctx, d.Pool, "approval", pgx.RowTo[bool], `
		SELECT EXISTS (SELECT FROM approvals WHERE status = 'pending' AND (direction = 'credit' OR kind = 'placement')
			AND account_id = ANY ((SELECT account_ids FROM customers WHERE id = $1)::uuid[]))`, payee)
}
