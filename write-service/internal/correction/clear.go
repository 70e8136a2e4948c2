package correction

import (
	"cmp"
	"context"
	"iter"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/approval"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/book"
	"github.com/wonjang/wonjang/write-service/internal/ledger"
	"github.com/wonjang/wonjang/write-service/internal/onboarding"
	"github.com/wonjang/wonjang/write-service/internal/openitem"
	"github.com/wonjang/wonjang/write-service/internal/payment"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

var (
	errNotAdvance  = problem.New(problem.Conflict, "not_an_advance", "Only an advance is collected. Money in suspense is placed.")
	errNeverPaid   = problem.New(problem.Conflict, "payment_not_posted", "The customer was never debited for the payment that this is a part of. Resolve that as posted first.")
	errNotSuspense = problem.New(problem.Conflict, "not_in_suspense", "Only money in suspense is placed. An advance is collected.")
)

// lookIntoItem is lookInto for a request to clear an open item. What it leaves out, it takes from the item.
func lookIntoItem(ctx context.Context, tx pgx.Tx, fresh *approval.Approval) (impossible, err error) {
	item, err := openitem.Find(ctx, tx, fresh.OpenItem)
	if err != nil {
		return nil, err
	}
	// A request cannot be stored with no amount, and this one will be refused anyway.
	fresh.Account, fresh.Amount, fresh.Currency = cmp.Or(fresh.Account, item.Account), cmp.Or(fresh.Amount, item.Outstanding, 1), item.Currency
	account, err := onboarding.FindAccount(ctx, tx, fresh.Account)
	switch {
	case err != nil:
		return nil, err
	case fresh.Kind == approval.Collection && item.Kind != openitem.Advance:
		return errNotAdvance, nil
	case fresh.Kind == approval.Placement && item.Kind != openitem.Suspense:
		return errNotSuspense, nil
	case fresh.Amount > item.Outstanding:
		return openitem.ErrNotOutstanding, nil
	case fresh.Kind == approval.WriteOff:
		return nil, nil
	case account.Status == ledger.Closed || account.Currency != item.Currency:
		return problem.Field("account_id", "must be given, as an account in "+string(item.Currency)+" that is not closed"), nil
	case account.Owner != item.Customer:
		return problem.Field("account_id", "must be an account of the item's own customer"), nil
	case item.Cause == openitem.PartReturned:
		t, err := payment.FindAny(ctx, tx, item.Transfer)
		return checkPartsWerePaid(t), err
	}
	return nil, nil
}

// checkPartsWerePaid refuses to place a part of a payment that its sender was never debited for.
// An attempt that has settled stays so, and this need not be asked again on approval.
func checkPartsWerePaid(t transfer.Transfer) error {
	for _, part := range t.Network.Parts {
		if t.Network.Attempts[part.Attempt-1].Fate != transfer.Settled {
			return errNeverPaid
		}
	}
	return nil
}

// checkOwesNothing refuses a debit adjustment of a customer who owes an advance. It could
// be meant to collect that, and the advance would stand all the same and be taken again.
func checkOwesNothing(items iter.Seq[openitem.Item], account ledger.Account) error {
	for item := range items {
		if item.Owed() && item.Customer == account.Owner && item.Currency == account.Currency {
			return openitem.ErrOwes
		}
	}
	return nil
}

func (v *Verdict) needToClear(needs *book.Needs) {
	currency := v.Request.Currency
	needs.Accounts = append(needs.Accounts, v.Item.Account, v.Request.Account)
	needs.AccountNumbers = append(needs.AccountNumbers, ledger.ReceivableNumber(currency), ledger.SuspenseNumber(currency), ledger.LossesNumber(currency))
	needs.OpenItems = append(needs.OpenItems, v.Item.Account)
}

// clear judges the item under its lock, so requests and a return that race never clear more than it has.
func (v *Verdict) clear(b *book.Book) (err error) {
	a := v.Approval
	item, _ := b.OpenItems.Get(a.OpenItem)
	rail := transfer.Collection
	other, _ := b.Accounts.Get(a.Account)
	if a.Kind == approval.WriteOff {
		rail = transfer.WriteOff
		other, _ = b.AccountNumbered(ledger.LossesNumber(a.Currency))
		item, err = item.WriteOff(a.Amount)
	} else {
		item, err = item.Clear(a.Amount)
	}
	if err != nil {
		v.Approval.Status = approval.Obsolete
		b.Approvals.Put(v.Approval)
		return err
	}
	if a.Kind == approval.Placement {
		rail = transfer.Placement
	}
	if item.Kind == openitem.Advance {
		receivable, _ := b.AccountNumbered(ledger.ReceivableNumber(a.Currency))
		err = v.post(b, rail, other, receivable)
	} else {
		suspense, _ := b.AccountNumbered(ledger.SuspenseNumber(a.Currency))
		err = v.post(b, rail, suspense, other)
	}
	if err != nil {
		return err
	}
	b.OpenItems.Put(item)
	b.Record(v.Act.Does("open_item."+string(a.Kind), audit.On(item.Transfer)).Allowed(detailsOf(a)))
	return nil
}
