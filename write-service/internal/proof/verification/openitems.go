package verification

import (
	"context"

	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

// checkOpenItems checks that the receivable and suspense accounts equal their open items, so that
// all money which is owed or unplaced is in someone's queue.
func (v Verifier) checkOpenItems(ctx context.Context, _ *struct{}, r *Report) (more bool, err error) {
	wrong, err := queries.On(v.Pool).ListAccountsWithWrongOpenItems(ctx)
	for _, a := range wrong {
		r.find(Balances, a.ID, "its balance is %d, and its open items come to %s", a.LedgerBalance, a.Items)
	}
	return false, err
}
