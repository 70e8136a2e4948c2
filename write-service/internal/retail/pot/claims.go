package pot

import (
	"context"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

var errClaimed = problem.New(problem.Conflict, "unfinished_work", "The bank is looking into a transfer from or into this account, and that has to be finished first.")

// CheckNoClaim accepts an account that no claim needs. Closing it would end the claim, which is not its recipient's to do.
func CheckNoClaim(ctx context.Context, db postgres.DB, owner id.Customer, account id.Account) error {
	claimed, err := queries.On(db).HasUnfinishedClaim(ctx, owner, account)
	if claimed {
		return errClaimed
	}
	return err
}
