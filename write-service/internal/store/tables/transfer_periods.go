package tables

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
)

// A query for transfers by their ids also says in which period the lowest can be. Otherwise it would try every partition.

// whereAmong takes the arguments of withLowest.
const whereAmong = `WHERE id = ANY($1) AND period >= first_period_with($2)`

func withLowest(ids []id.Transfer) []any {
	if len(ids) == 0 {
		return []any{ids, id.Transfer{}}
	}
	return []any{ids, slices.MinFunc(ids, compareIDs)}
}

// sinceLowest returns an update that takes the lowest id as one more argument.
func sinceLowest(update statement[transfer.Transfer]) statement[transfer.Transfer] {
	update.sql += fmt.Sprintf(` AND transfers.period >= first_period_with($%d)`, len(update.columns)+1)
	return update
}

func compareIDs(a, b id.Transfer) int { return bytes.Compare(a[:], b[:]) }

// isAttached leaves out the few transfers that stay when their period is detached.
const isAttached = `period >= (SELECT first_attached_period())`

// oneTransfer returns a transfer that meets some more conditions, or the problem that it is missing or archived.
func oneTransfer(ctx context.Context, db postgres.Querier, conditions string, wanted id.Transfer, more ...any) (transfer.Transfer, error) {
	t, err := postgres.One(ctx, db, "transfer", Transfers.Scan,
		`SELECT`+Transfers.Columns+`FROM find_transfer($1) transfers WHERE true`+conditions, append([]any{wanted}, more...)...)
	if problem.IsMissing(err) {
		err = cmp.Or(postgres.CheckNotArchived(ctx, db, "transfer", wanted), err)
	}
	return t, err
}
