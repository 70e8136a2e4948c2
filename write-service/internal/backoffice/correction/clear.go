package correction

import (
	"cmp"
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/approval"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/booking"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/openitem"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

var (
	errNotAdvance  = problem.New(problem.Conflict, "not_an_advance", "Only an advance, or a debit in suspense, is collected. Money that the bank holds in suspense is placed.")
	errNeverPaid   = problem.New(problem.Conflict, "payment_not_posted", "The customer was never debited for the payment that this is a part of. Resolve that as posted first.")
	errNotSuspense = problem.New(problem.Conflict, "not_in_suspense", "Only money that the bank holds in suspense is placed. An advance, or a debit in suspense, is collected.")
)

// completeClearing is complete for a request to clear an open item. The item gives the account and the amount, if the request does not.
func completeClearing(ctx context.Context, tx pgx.Tx, fresh *approval.Approval) (refusal, err error) {
	item, err := tables.FindOpenItem(ctx, tx, fresh.OpenItem)
	if err != nil {
		return nil, err
	}
	// A request cannot be stored with no amount, and this one will be refused anyway.
	fresh.Account, fresh.Amount, fresh.Currency = cmp.Or(fresh.Account, item.Account), cmp.Or(fresh.Amount, item.Outstanding, 1), item.Currency
	var account ledger.Account // which stays zero if it is the suspense account
	if item.Cause != openitem.Booked || fresh.Account != item.Account {
		account, err = tables.FindCustomerAccount(ctx, tx, fresh.Account)
	}
	switch {
	case err != nil:
		return nil, err
	case fresh.Kind == approval.Collection && item.Kind == openitem.Suspense:
		return errNotAdvance, nil
	case fresh.Kind == approval.Placement && item.Kind != openitem.Suspense:
		return errNotSuspense, nil
	case fresh.Amount > item.Outstanding:
		return openitem.ErrNotOutstanding, nil
	case fresh.Kind == approval.WriteOff && item.Cause != openitem.Booked && writeOffAccount(fresh.Request) != ledger.LossesAccount:
		return problem.Field("account", "must be losses, unless the item is a break that was booked to suspense"), nil
	case fresh.Kind == approval.WriteOff:
		return nil, nil
	case account.Status == ledger.Closed || account.Currency != item.Currency:
		return problem.Field("account_id", "must be given, as an account in "+string(item.Currency)+" that is not closed"), nil
	}
	if account.Owner != item.Customer && item.Cause != openitem.Booked {
		// An erased customer can never have an account again, so what comes back for them is paid to whoever they have become.
		holder, err := tables.FindCustomer(ctx, tx, item.Customer)
		if err != nil || holder.ErasedAt == nil || fresh.Kind != approval.Placement {
			return problem.Field("account_id", "must be an account of the item's own customer"), err
		}
	}
	if item.Cause == openitem.PartReturned {
		t, err := tables.FindTransfer(ctx, tx, item.Transfer)
		return checkPartsWerePaid(t), err
	}
	return nil, nil
}

// checkPartsWerePaid refuses to place a part of a payment that its sender was never debited for.
// An attempt that has settled stays so, and this need not be asked again on approval.
func checkPartsWerePaid(t transfer.Transfer) error {
	for _, part := range t.NetworkState.Parts {
		if t.Attempt(part.Attempt).Result != transfer.Settled {
			return errNeverPaid
		}
	}
	return nil
}

// checkOwesNothing refuses a debit adjustment of a customer who owes an advance. It could
// be meant to collect that, and the advance would stand all the same and be taken again.
func checkOwesNothing(items []openitem.Item, account ledger.Account) error {
	for _, item := range items {
		if item.Owed() && item.Currency == account.Currency {
			return openitem.ErrOwes
		}
	}
	return nil
}

func writeOffAccount(asked approval.Request) ledger.BankAccount {
	return cmp.Or(booking.AccountNamed(asked.BookTo), ledger.LossesAccount)
}

func (v *Verdict) needToClear(needs *book.Needs) {
	book.Accounts.Need(needs, v.Item.Account, v.Request.Account)
	book.NeedBankAccounts(needs, v.Request.Currency, ledger.ReceivableAccount, ledger.SuspenseAccount, writeOffAccount(v.Request.Request))
	book.OpenItems.Need(needs, v.Item.ID)
}

// clear judges the item under its lock, so requests and a return that race never clear more than it has.
func (d *decision) clear(b *book.Book) (err error) {
	a := d.Approval
	item := book.OpenItems.Get(b, a.OpenItem)
	rail := transfer.Collection
	other := book.Accounts.Get(b, a.Account)
	if a.Kind == approval.WriteOff {
		rail = transfer.WriteOff
		other = b.BankAccount(writeOffAccount(a.Request), a.Currency)
		item, err = item.WriteOff(a.Amount)
	} else {
		item, err = item.Clear(a.Amount)
	}
	if err != nil {
		d.Approval.Status = approval.Obsolete
		return err
	}
	if a.Kind == approval.Placement {
		rail = transfer.Placement
	}
	switch suspense := b.BankAccount(ledger.SuspenseAccount, a.Currency); item.Kind {
	case openitem.Advance:
		err = d.post(b, rail, other, b.BankAccount(ledger.ReceivableAccount, a.Currency))
	case openitem.SuspenseDebit:
		err = d.post(b, rail, other, suspense)
	default:
		err = d.post(b, rail, suspense, other)
	}
	if err != nil {
		return err
	}
	book.OpenItems.Put(b, item)
	b.Record(d.Act.Does("open_item."+string(a.Kind), audit.On(item.Transfer)).Allowed(detailsOf(a)))
	return nil
}
