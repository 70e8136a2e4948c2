package erasure

import (
	"context"

	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

// eraseFromVouchers erases what back ends wrote about the transactions on a customer's accounts.
func (e Eraser) eraseFromVouchers(ctx context.Context, leaver customer.Customer) error {
	accounts, err := tables.AccountsByID(ctx, e.Pool, leaver.Accounts)
	if err != nil {
		return err
	}
	for _, account := range accounts {
		for after := int64(0); after < account.LastSequence; after += pageSize {
			page, err := queries.On(e.Pool).ListVouchersPostedTo(ctx, queries.ListVouchersPostedToParams{Account: account.ID, After: after, Through: after + pageSize})
			if err == nil && len(page) > 0 {
				err = queries.On(e.Pool).EraseFromVouchers(ctx, leaver.ID, untyped(page))
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}
