package correction

import (
	"cmp"
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/approval"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/booking"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/openitem"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/interbank/clearing"
	"github.com/wonjang/wonjang/write-service/internal/interbank/reconcile"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

// RequestBooking is Request for the booking of a break, which gives the direction, and the amount if the request does not.
func (r Requests) RequestBooking(ctx context.Context, act audit.Act, key string, asked approval.Request, of reconcile.Advice) (approval.Approval, bool, error) {
	return r.request(ctx, act, key, asked, func(ctx context.Context, tx pgx.Tx, fresh *approval.Approval) (refusal, err error) {
		to := booking.AccountNamed(fresh.BookTo)
		accounts, err := tables.AccountsByIDOrNumber(ctx, tx, id.Account{}, to.Number(of.Currency))
		if err != nil {
			return nil, err
		}
		if len(accounts) == 0 {
			return nil, problem.New(problem.Conflict, "not_bookable", "The bank keeps no accounts in this currency. "+reconcile.Steps[reconcile.AskNetwork])
		}
		// A request cannot be stored with an amount that cannot move, and such a one will be refused anyway.
		fresh.Account, fresh.Amount, fresh.Currency = accounts[0].ID, cmp.Or(fresh.Amount, min(of.Amount, money.MaxAmount), 1), of.Currency
		if fresh.Direction = ledger.Debit; of.Theirs > of.Ours {
			fresh.Direction = ledger.Credit
		}
		if refusal = of.CheckBookable(to); refusal == nil && fresh.Amount > of.Amount {
			refusal = problem.New(problem.Conflict, "more_than_the_difference", fmt.Sprintf("The books differ by only %d.", of.Amount))
		}
		return refusal, nil
	})
}

// BreakToBook is how a break stood just before its booking was decided.
type BreakToBook struct {
	reconcile.Advice
	Suspended []id.OpenItem // that earlier bookings under its reference have left outstanding
}

func (v *Verdict) needToBook(needs *book.Needs) {
	book.Breaks.Need(needs, v.Request.Break)
	book.Transfers.Need(needs, v.Break.Payment.ID)
	book.Accounts.Need(needs, v.Request.Account)
	book.NeedBankAccounts(needs, v.Request.Currency, ledger.SettlementAccount, ledger.ClearingAccount)
	book.TransfersByKey.Need(needs, transfer.UnclaimedKeys(v.Break.Reference, 1)...)
	book.OpenItems.Need(needs, v.Break.Suspended...)
}

// checkStillBookable judges the break and its payment under their locks. So of requests that race
// one takes effect, and none does once the payment has moved on.
func (d *decision) checkStillBookable(b *book.Book) error {
	if err := book.Breaks.Get(b, d.Approval.Break).CheckUnbooked(); err != nil {
		return err
	}
	if judged := d.Break.Payment; !judged.ID.IsZero() {
		now := book.Transfers.Get(b, judged.ID)
		if now.Status() != judged.Status() || len(now.NetworkState.Parts) != len(judged.NetworkState.Parts) {
			return booking.ErrChanged
		}
	}
	return d.Break.CheckBookable(booking.AccountNamed(d.Approval.BookTo))
}

// bookBreak moves the settlement account as the network's books moved, against the account that was asked for.
func (d *decision) bookBreak(b *book.Book) error {
	a := d.Approval
	sendBacks, err := clearing.UnclaimedSendBacks(b, d.Break.Reference)
	if err != nil {
		return err
	}
	if err := cmp.Or(d.checkStillBookable(b), d.Break.CheckNoNewSendBack(sendBacks)); err != nil {
		d.Approval.Status = approval.Obsolete
		return err
	}
	account := book.Accounts.Get(b, a.Account)
	from, to, amount := b.BankAccount(ledger.SettlementAccount, a.Currency), account, a.Amount
	if a.Direction == ledger.Debit {
		from, to, amount = to, from, -amount
	}
	if err := d.post(b, transfer.Booking, from, to); err != nil {
		return err
	}
	book.Breaks.Put(b, booking.Break{ID: a.Break, Booking: booking.Booking{Transfer: d.Approval.Transfer, Account: a.BookTo, Amount: amount}})
	if a.BookTo == ledger.SuspenseAccount.Name {
		d.suspend(b, openitem.OfBooking(d.Approval.Transfer, account, amount, b.Now))
	}
	b.Record(d.Act.Does("break.book", audit.On(a.Break)).Allowed(detailsOf(a)))
	if !d.Break.Transfer.IsZero() { // for that transfer's timeline
		b.Record(d.Act.Does("break.book", audit.On(d.Break.Transfer)).Allowed(detailsOf(a)))
	}
	return nil
}

// suspend opens an item, after setting it against whatever the same reference has in suspense the other way.
func (d *decision) suspend(b *book.Book, fresh openitem.Item) {
	for _, each := range d.Break.Suspended {
		earlier := book.OpenItems.Get(b, each)
		if offset := min(earlier.Outstanding, fresh.Outstanding); earlier.Kind != fresh.Kind && offset > 0 {
			earlier.Outstanding -= offset
			fresh.Outstanding -= offset
			book.OpenItems.Put(b, earlier)
		}
	}
	if fresh.Outstanding > 0 {
		book.OpenItems.Put(b, fresh)
	}
}
