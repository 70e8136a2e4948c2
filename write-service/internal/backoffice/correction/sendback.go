package correction

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/approval"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/booking"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
	"github.com/wonjang/wonjang/write-service/internal/domain/routing"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/interbank/clearing"
	"github.com/wonjang/wonjang/write-service/internal/interbank/reconcile"
	"github.com/wonjang/wonjang/write-service/internal/store/matching"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

// MoneyToSendBack is what a request would send back, as things stood just before it was stored or decided.
type MoneyToSendBack struct {
	clearing.Returnable

	refusal error        // why none can go, if none can
	account id.Account   // that it leaves, or passes through
	upload  id.Statement // whose word it rests on, if the network's own statements do not show it
	network *routing.Network
}

// FindSendBack reads the money that a request would send back.
func (r Requests) FindSendBack(ctx context.Context, asked approval.Request) (MoneyToSendBack, error) {
	return r.findSendBack(ctx, r.Pool, asked)
}

func (r Requests) findSendBack(ctx context.Context, db postgres.DB, asked approval.Request) (found MoneyToSendBack, err error) {
	if asked.Break.IsZero() {
		found, err = findCredit(ctx, db, asked.Transfer)
	} else {
		found, err = r.findUnclaimed(ctx, db, asked)
	}
	if found.network = r.Network; err != nil || found.refusal != nil {
		return found, err
	}
	earlier, err := tables.SendBacksWith(ctx, db, found.Keys())
	found.refusal = found.Check(r.Network, earlier)
	return found, err
}

func findCredit(ctx context.Context, db postgres.DB, wanted id.Transfer) (found MoneyToSendBack, err error) {
	credit, err := tables.FindTransfer(ctx, db, wanted)
	if err != nil {
		return found, err
	}
	route, err := queries.On(db).GetRouteOfCredit(ctx, credit.ID)
	found.account = cmp.Or(credit.DestinationAccount, credit.Source)
	found.Returnable, found.refusal = clearing.ReturnableCredit(credit, route)
	return found, err
}

func (r Requests) findUnclaimed(ctx context.Context, db postgres.DB, asked approval.Request) (found MoneyToSendBack, err error) {
	advice, err := reconcile.AdviseOn(ctx, db, r.Network, asked.Break)
	if err != nil {
		return found, err
	}
	suspense, err := tables.AccountsByIDOrNumber(ctx, db, id.Account{}, ledger.SuspenseAccount.Number(r.Network.Currency))
	if err != nil {
		return found, err
	}
	if found.account = suspense[0].ID; advice.Unclaimed.RestsOnUpload() {
		found.upload = advice.Unclaimed.Statement
	}
	if found.Returnable, found.refusal = advice.Returnable(r.Network); found.refusal != nil {
		return found, nil //nolint:nilerr // a refusal is returned apart from any error
	}
	named, err := matching.Credits(ctx, db, advice.Route, []string{advice.Reference})
	if err != nil {
		return found, err
	}
	named = slices.DeleteFunc(named, func(t transfer.Transfer) bool { return t.NetworkState.Original != nil || t.Amount != found.Amount })
	credits, err := tables.WithTransfers(ctx, db, named, func(t transfer.Transfer) id.Transfer { return t.ID }, func(_, whole transfer.Transfer) transfer.Transfer { return whole })
	found.refusal = found.chooseSender(credits, asked.BankCode)
	return found, err
}

// chooseSender takes the sender from the credits that could have brought the money, given oldest first.
// A statement's lines do not say who that is, so with no such credit the operator has to.
func (m *MoneyToSendBack) chooseSender(credits []transfer.Transfer, bankCode string) error {
	if len(credits) == 0 {
		if m.Sender.BankCode = bankCode; bankCode == "" {
			return problem.Field("bank_code", "is required, since the bank never received this payment")
		}
		return nil
	}
	from := cmp.Or(bankCode, credits[0].Sender.BankCode)
	theirs := slices.DeleteFunc(slices.Clone(credits), func(t transfer.Transfer) bool { return t.Sender.BankCode != from })
	if len(theirs) == 0 || bankCode == "" && len(theirs) < len(credits) {
		return problem.Field("bank_code", "must name one of the banks that sent a credit under this reference")
	}
	m.Returnable = m.SentAs(theirs[len(theirs)-1], string(rail.Duplication))
	for _, credit := range theirs {
		if credit.Status() == transfer.Failed {
			m.Returnable = m.SentAs(credit, string(credit.Reason()))
		}
	}
	return nil
}

// completeSendBack is complete for a request to send money back.
func (r Requests) completeSendBack(ctx context.Context, tx pgx.Tx, fresh *approval.Approval) (refusal, err error) {
	found, err := r.findSendBack(ctx, tx, fresh.Request)
	// A request cannot be stored with no amount, and such a one will be refused anyway.
	fresh.Account, fresh.Amount, fresh.Currency = found.account, cmp.Or(found.Amount, 1), r.Network.Currency
	fresh.BankCode, fresh.Statement = found.Sender.BankCode, found.upload
	return found.refusal, err
}

// sendBack holds the money under the clearing account's lock, so of many requests about it one takes effect.
func (d *decision) sendBack(b *book.Book) (err error) {
	if err = cmp.Or(d.SendBack.refusal, d.checkAsRequested(b)); err == nil {
		d.SentBack, err = d.SendBack.Start(b, d.SendBack.network)
	}
	if refused, ok := errors.AsType[*problem.Error](err); ok && refused.Kind == problem.Conflict {
		d.Approval.Status = approval.Obsolete
	}
	if err != nil {
		return err
	}
	d.Approval.Transfer = cmp.Or(d.Approval.Transfer, d.SentBack.ID)
	b.Record(d.Act.Does("transfer.send_back", audit.On(d.SentBack.ID)).Allowed(detailsOf(d.Approval)))
	if credit := d.SendBack.Original.Credit; !credit.IsZero() {
		b.Record(d.Act.Does("transfer.send_back", audit.On(credit)).Allowed(map[string]any{"approval_id": d.Approval.ID, "transfer_id": d.SentBack.ID}))
	}
	return nil
}

// checkAsRequested refuses a break that has been booked, or whose money is no longer what the approver was shown.
func (d *decision) checkAsRequested(b *book.Book) error {
	switch a := d.Approval; {
	case a.Break.IsZero():
		return nil
	case a.Amount != d.SendBack.Amount, a.Statement.IsZero() && !d.SendBack.upload.IsZero():
		return booking.ErrChanged
	default:
		return book.Breaks.Get(b, a.Break).CheckUnbooked()
	}
}
