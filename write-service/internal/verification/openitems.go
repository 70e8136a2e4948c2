package verification

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/id"
)

var openItemsSQL = statement("open_items")

// checkOpenItems shows that all that is owed or unplaced is in someone's queue, and nothing else is.
func (v Verifier) checkOpenItems(ctx context.Context, _ *struct{}, r *Report) (more bool, err error) {
	var account id.Account
	var balance, items string
	rows, _ := v.Pool.Query(ctx, openItemsSQL) // rows reports the error
	_, err = pgx.ForEachRow(rows, []any{&account, &balance, &items}, func() error {
		r.find(Balances, account, "its balance is %s, and its open items come to %s", balance, items)
		return nil
	})
	return false, err
}
