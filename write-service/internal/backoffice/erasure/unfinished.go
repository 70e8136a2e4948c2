package erasure

import (
	"context"
	"fmt"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

// CheckNothingUnfinished accepts a customer who has no transfer or batch under way, no undecided claim, and no money
// owed either way. Whoever finishes such work needs the customer's account and name, so until then they cannot leave.
func CheckNothingUnfinished(ctx context.Context, db postgres.DB, leaver id.Customer) (refusal, err error) {
	found, err := queries.On(db).FindUnfinishedWork(ctx, leaver)
	switch {
	case err != nil:
		return nil, err
	case !found.TransferID.IsZero():
		return unfinished("transfer", found.TransferID), nil
	case !found.ClaimID.IsZero():
		return unfinished("claim", found.ClaimID), nil
	case !found.OpenItemID.IsZero():
		return unfinished("open item", found.OpenItemID), nil
	case !found.BatchID.IsZero():
		return unfinished("batch", found.BatchID), nil
	}
	return nil, nil
}

func unfinished(kind string, which fmt.Stringer) error {
	return problem.New(problem.Conflict, "unfinished_work", fmt.Sprintf("The customer's %s %s has to be finished first.", kind, which))
}
