// Package correction is how operators move money or give access: adjustments, reversals,
// forced resolutions, send-backs, the booking of breaks, the clearing of open items, devices and new operators.
// One operator requests it, and it is done when another approves.
package correction

import (
	"cmp"
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/backend"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/operator"
	"github.com/wonjang/wonjang/write-service/internal/domain/approval"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/routing"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/interbank/clearing"
	"github.com/wonjang/wonjang/write-service/internal/interbank/reconcile"
	"github.com/wonjang/wonjang/write-service/internal/store/audittrail"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

// Requests stores the requests that wait for a second operator, and finds them again.
type Requests struct {
	Pool    *pgxpool.Pool
	Trail   audittrail.Trail
	Network *routing.Network
}

// Request stores a request, or returns the one that the operator's key, if they gave one,
// already stands for. It moves no money, so it needs no lock but the key's unique index.
func (r Requests) Request(ctx context.Context, act audit.Act, key string, asked approval.Request) (stored approval.Approval, replayed bool, err error) {
	if asked.Kind == approval.Resolution {
		if err := r.lapseStaleResolutions(ctx, act.Origin, asked); err != nil {
			return stored, false, err
		}
	}
	if asked.Kind == approval.SendBack {
		return r.request(ctx, act, key, asked, r.completeSendBack)
	}
	return r.request(ctx, act, key, asked, complete)
}

// completer does what complete does, for one kind of request.
type completer func(ctx context.Context, tx pgx.Tx, fresh *approval.Approval) (refusal, err error)

func (r Requests) request(ctx context.Context, act audit.Act, key string, asked approval.Request, complete completer) (stored approval.Approval, replayed bool, err error) {
	err = pgx.BeginFunc(ctx, r.Pool, func(tx pgx.Tx) (err error) {
		if stored, replayed, err = store(ctx, tx, id.Operator(act.Actor), key, asked, complete); err != nil {
			return err
		}
		if asked.Kind.IsForBackEnd() && !replayed {
			if err := backend.StoreRequested(ctx, tx, stored); err != nil {
				return err
			}
		}
		return r.Trail.Write(ctx, tx, clock.Now(), act.Allowed(detailsOf(stored)))
	})
	return stored, replayed, postgres.Explain(err)
}

// RequestInTx is Request within a transaction, which the caller audits, and rolls back on an error.
func RequestInTx(ctx context.Context, tx pgx.Tx, by id.Operator, key string, asked approval.Request) (stored approval.Approval, replayed bool, err error) {
	return store(ctx, tx, by, key, asked, complete)
}

func store(ctx context.Context, tx pgx.Tx, by id.Operator, key string, asked approval.Request, complete completer) (stored approval.Approval, replayed bool, err error) {
	fresh := approval.Approval{ID: id.New[id.Approval](), Request: asked}
	refusal, err := complete(ctx, tx, &fresh)
	if err != nil {
		return stored, false, err
	}
	key = cmp.Or(key, InternalKey(fresh.ID))
	var access *approval.Access // NULL for a request to move money
	if fresh.Kind.GivesAccess() || fresh.Kind == approval.Erasure {
		access = &fresh.Access
	}
	err = queries.On(tx).AddApproval(ctx, queries.AddApprovalParams{
		ID: fresh.ID, RequestedBy: by, Key: key, Kind: string(fresh.Kind), Reason: fresh.Reason,
		Transfer: fresh.Transfer, Outcome: string(fresh.Outcome), Attempt: fresh.Attempt, FromStatus: string(fresh.From),
		Account: fresh.Account, Direction: string(fresh.Direction), Amount: fresh.Amount, Currency: fresh.Currency,
		Access: access, OpenItem: fresh.OpenItem, Statement: fresh.Statement, BreakID: fresh.Break, BookTo: fresh.BookTo, BankCode: fresh.BankCode,
		ImportID: fresh.Import,
	})
	if err != nil {
		return stored, false, err
	}
	stored, err = tables.FindApprovalByKey(ctx, tx, by, key)
	switch {
	case err != nil:
		return stored, false, err
	case stored.ID == fresh.ID:
		return stored, false, refusal
	case !asked.Repeats(stored.Request):
		return stored, true, transfer.ErrKeyReused
	}
	return stored, true, nil
}

// InternalKey returns the idempotency key of a request that the bank ties to an id. It starts
// with a line break, which no header can hold, so it is never the same as an operator's own key.
func InternalKey(tiedTo fmt.Stringer) string { return "\n" + tiedTo.String() }

// complete fills in what a new request takes from the thing that it is about. If the request cannot be
// made now, it returns the refusal apart from any error, because a repeat of an earlier one is answered all the same.
func complete(ctx context.Context, tx pgx.Tx, fresh *approval.Approval) (refusal, err error) {
	switch fresh.Kind {
	case approval.Device:
		return nil, nil // the caller has just checked that the customer exists
	case approval.BackEnd, approval.BackEndKey:
		return nil, nil // backend.StoreRequested checks it
	case approval.Operator:
		return operator.CheckNameIsFree(ctx, tx, fresh.Access.Name), nil
	case approval.Erasure:
		return checkErasure(ctx, tx, fresh)
	case approval.Import:
		found, err := tables.FindImport(ctx, tx, fresh.Import)
		return found.CheckAwaitsApproval(), err
	case approval.Withdrawal:
		found, err := reconcile.FindStatement(ctx, tx, fresh.Statement)
		return found.CheckWithdrawable(), err
	case approval.Collection, approval.Placement, approval.WriteOff:
		return completeClearing(ctx, tx, fresh)
	case approval.Adjustment:
		account, err := tables.FindCustomerAccount(ctx, tx, fresh.Account)
		if fresh.Currency = account.Currency; err != nil || fresh.Direction != ledger.Debit {
			return nil, err
		}
		items, err := tables.OpenItemsOf(ctx, tx, account.Owner)
		return checkOwesNothing(items, account), err
	default:
		t, err := tables.FindTransfer(ctx, tx, fresh.Transfer)
		if err != nil {
			return nil, err
		}
		fresh.Account, fresh.Amount, fresh.Currency = t.Source, t.Amount, t.Currency
		if fresh.Kind == approval.Resolution {
			fresh.From = t.Status()
			fresh.Attempt, refusal = clearing.AttemptToResolve(t, fresh.Attempt)
		}
		if refusal = cmp.Or(refusal, checkFitsTransfer(fresh.Request, t)); refusal != nil || fresh.Kind != approval.Resolution {
			return refusal, nil
		}
		return refuseOpposite(ctx, tx, fresh.Request)
	}
}

func detailsOf(a approval.Approval) any {
	return struct {
		ID        id.Approval `json:"approval_id"`
		Direction string      `json:"direction,omitzero"`
		Outcome   string      `json:"outcome,omitzero"`
		Amount    int64       `json:"amount,omitzero"`
		Roles     []string    `json:"roles,omitzero"`
		Scopes    []string    `json:"scopes,omitzero"`
		Device    id.Device   `json:"device_id,omitzero"`
		OpenItem  id.OpenItem `json:"open_item_id,omitzero"`
		Break     id.Break    `json:"break_id,omitzero"`
		BookTo    string      `json:"book_to,omitzero"`
		BankCode  string      `json:"bank_code,omitzero"`
	}{a.ID, string(a.Direction), string(a.Outcome), int64(a.Amount), a.Access.Roles, a.Access.Scopes, a.Device, a.OpenItem, a.Break, a.BookTo, a.BankCode}
}

// Find returns a request.
func (r Requests) Find(ctx context.Context, wanted id.Approval) (approval.Approval, error) {
	return tables.FindApproval(ctx, r.Pool, wanted)
}

// List returns requests older than before, newest first. An empty status means any.
func (r Requests) List(ctx context.Context, status approval.Status, before id.Approval, limit int) ([]approval.Approval, error) {
	return tables.ListApprovals(ctx, r.Pool, status, before, limit)
}

// HasKey reports whether an operator has made a request under a key.
func (r Requests) HasKey(ctx context.Context, by id.Operator, key string) (bool, error) {
	return queries.On(r.Pool).HasApprovalWithKey(ctx, by, key)
}

// AwaitsCredit reports whether a request that is pending would pay money to a customer.
func (r Requests) AwaitsCredit(ctx context.Context, payee id.Customer) (bool, error) {
	return queries.On(r.Pool).HasPendingCredit(ctx, payee)
}
