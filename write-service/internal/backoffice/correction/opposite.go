package correction

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/approval"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

// lapseStaleResolutions keeps a resolution that can no longer apply from standing in the way of a new one.
func (r Requests) lapseStaleResolutions(ctx context.Context, origin audit.Origin, asked approval.Request) error {
	pending, err := tables.PendingCorrections(ctx, r.Pool, approval.Resolution, asked.Transfer)
	if err != nil {
		return err
	}
	for _, each := range pending {
		if _, err := r.LapseIfStale(ctx, origin, each); err != nil {
			return err
		}
	}
	return nil
}

// refuseOpposite refuses a resolution while one that says otherwise is pending, since the checker
// of either would not know of the other. The answer holds until the transaction ends.
func refuseOpposite(ctx context.Context, tx pgx.Tx, asked approval.Request) (refusal, err error) {
	if err := queries.On(tx).LockResolutions(ctx); err != nil {
		return nil, err
	}
	pending, err := tables.PendingCorrections(ctx, tx, approval.Resolution, asked.Transfer)
	for _, other := range pending {
		if other.Opposes(asked) {
			return problem.New(problem.Conflict, "opposite_resolution_pending", fmt.Sprintf(
				"Request %s, to resolve attempt %d as %s, is pending. It has to be withdrawn or rejected first.", other.ID, other.Attempt, other.Outcome)), nil
		}
	}
	return nil, err
}
