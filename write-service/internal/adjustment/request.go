// Package adjustment funds and corrects accounts. One operator requests an
// adjustment, and the money moves when another approves it.
package adjustment

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/approval"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/onboarding"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

// Desk takes requests for adjustments, and finds them again.
type Desk struct {
	Pool  *pgxpool.Pool
	Trail audit.Trail
}

// Request stores a request, or returns the one that the operator's key already
// stands for. It moves no money, so it needs no lock but the key's unique index.
func (d Desk) Request(ctx context.Context, act audit.Act, key string, asked approval.Adjustment) (stored approval.Approval, replayed bool, err error) {
	by, fresh := id.Operator(act.Actor), id.New[id.Approval]()
	err = pgx.BeginFunc(ctx, d.Pool, func(tx pgx.Tx) error {
		account, err := onboarding.FindAccount(ctx, tx, asked.Account)
		if err != nil {
			return err
		}
		if _, err := tx.Exec(ctx, `
			INSERT INTO approvals (id, requested_by, idempotency_key, account_id, direction, amount, currency, reason)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT (requested_by, idempotency_key) DO NOTHING`,
			fresh, by, key, account.ID, asked.Direction, asked.Amount, account.Currency, asked.Reason); err != nil {
			return err
		}
		stored, err = postgres.One(ctx, tx, "approval", approval.Scan, approval.Select+`WHERE requested_by = $1 AND idempotency_key = $2`, by, key)
		if err != nil {
			return err
		}
		if stored.Adjustment != asked {
			return transfer.ErrKeyReused
		}
		return d.Trail.Write(ctx, tx, time.Now(), act.Allowed(detailsOf(stored)))
	})
	return stored, stored.ID != fresh, postgres.Explain(err)
}

func detailsOf(a approval.Approval) map[string]any {
	return map[string]any{"approval_id": a.ID, "direction": a.Direction, "amount": a.Amount}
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
