package correction

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/domain/approval"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

// Withdraw takes a pending request back for its maker. It takes the lock that a verdict takes, so of the two, one wins.
func (r Requests) Withdraw(ctx context.Context, act audit.Act) (withdrawn approval.Approval, err error) {
	wanted := id.Approval(act.Object.ID)
	err = pgx.BeginFunc(ctx, r.Pool, func(tx pgx.Tx) error {
		if err := queries.On(tx).LockApproval(ctx, wanted); err != nil {
			return err
		}
		before, err := tables.FindApproval(ctx, tx, wanted)
		if err != nil {
			return err
		}
		if err := before.CheckWithdrawal(id.Operator(act.Actor)); err != nil {
			return err
		}
		now := clock.Now()
		if err := queries.On(tx).WithdrawApproval(ctx, now, wanted); err != nil {
			return err
		}
		records := []audit.Event{act.Allowed(detailsOf(before))}
		if before.Status == approval.Pending && !before.Transfer.IsZero() { // for that transfer's timeline
			records = append(records, act.Does(act.Action, audit.On(before.Transfer)).Allowed(detailsOf(before)))
		}
		if err := r.Trail.Write(ctx, tx, now, records...); err != nil {
			return err
		}
		withdrawn, err = tables.FindApproval(ctx, tx, wanted)
		return err
	})
	return withdrawn, postgres.Explain(err)
}
