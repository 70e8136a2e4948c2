package correction

import (
	"cmp"
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/write-service/internal/backoffice/erasure"
	"github.com/wonjang/wonjang/write-service/internal/domain/approval"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

// checkErasure is complete for a request to erase a customer.
func checkErasure(ctx context.Context, tx pgx.Tx, fresh *approval.Approval) (refusal, err error) {
	leaver, err := tables.FindCustomer(ctx, tx, fresh.Access.Customer)
	if err != nil {
		return nil, err
	}
	refusal, err = erasure.CheckNothingUnfinished(ctx, tx, leaver.ID)
	return cmp.Or(leaver.CheckErasable(), refusal), err
}

// erase marks the customer, after which package erasure does the work. Their accounts'
// names go here, since only a commit's events can take them out of the read service.
func (d *decision) erase(b *book.Book) error {
	leaver, err := book.Customers.Get(b, d.Approval.Access.Customer).Erase(b.Now)
	if err != nil {
		d.Approval.Status = approval.Obsolete
		return err
	}
	if err := b.NeedAlso(func(needs *book.Needs) { book.Accounts.Need(needs, leaver.Accounts...) }); err != nil {
		return err
	}
	for _, account := range leaver.Accounts {
		book.Accounts.Put(b, book.Accounts.Get(b, account).Named("", b.Now))
	}
	book.Customers.Put(b, leaver)
	b.Record(d.Act.Does("customer.erase", audit.On(leaver.ID)).Allowed(detailsOf(d.Approval)))
	return nil
}

func (r Requests) notErasable(ctx context.Context, a approval.Approval) (string, error) {
	leaver, err := tables.FindCustomer(ctx, r.Pool, a.Access.Customer)
	return reasonOf(cmp.Or(err, leaver.CheckErasable()))
}

func (r Requests) customerLeft(ctx context.Context, a approval.Approval) (string, error) {
	holder, err := tables.FindCustomer(ctx, r.Pool, a.Access.Customer)
	return reasonOf(cmp.Or(err, holder.CheckActive()))
}
