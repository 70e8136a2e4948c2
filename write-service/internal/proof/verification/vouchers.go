package verification

import (
	"context"
	"slices"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/voucher"
	"github.com/wonjang/wonjang/write-service/internal/store/ledgerscan"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

// vouchers are those of some transactions, and of the transactions that they reverse.
type vouchers map[id.Transaction]voucher.Voucher

func (v Verifier) vouchersOf(ctx context.Context, transactions []ledgerscan.Transaction) (vouchers, error) {
	var wanted []id.Transaction
	for _, x := range transactions {
		if x.Transfer.IsZero() {
			wanted = append(wanted, x.ID, x.Reverses)
		}
	}
	return tables.VouchersByID(ctx, v.Pool, wanted)
}

// checkWithoutTransfer checks a transaction that a back end has posted, or that an import has.
func checkWithoutTransfer(x ledgerscan.Transaction, stored vouchers, own ownAccounts, r *Report) {
	for _, account := range []ledger.BankAccount{ledger.ClearingAccount, ledger.SettlementAccount, ledger.ReceivableAccount, ledger.SuspenseAccount} {
		if slices.Contains(x.Accounts, own[account.Number(x.Currency)]) {
			r.find(Postings, x.ID, "it has no transfer, and has an entry in %s", account.Number(x.Currency))
		}
	}
	if x.Kind == ledger.Opening {
		checkOpening(x, own, r)
		return
	}
	v, found := stored[x.ID]
	original := stored[x.Reverses]
	switch {
	case !found:
		r.find(Postings, x.ID, "it is a %.20s, and has neither a transfer nor a back end's voucher", x.Kind)
	case !sameLegs(x.Legs(), legsOf(v)) || x.Currency != v.Currency:
		r.find(Postings, x.ID, "it moves %s, and its voucher says %s", describe(x.Legs(), x.Currency), describe(legsOf(v), v.Currency))
	case x.Reverses != v.Reverses || x.Kind != v.Kind():
		r.find(Postings, x.ID, "it is a %.20s, and its voucher is for another kind of transaction, or another original", x.Kind)
	case x.Kind == ledger.Reversal && (!original.Reverses.IsZero() || !sameLegs(opposites(x.Legs()), legsOf(original))):
		r.find(Postings, x.ID, "it does not undo %s, which it names", x.Reverses)
	}
}

// checkOpening checks that opening balances come from the migration account, and go to customers.
func checkOpening(x ledgerscan.Transaction, own ownAccounts, r *Report) {
	isOwn, debits := map[id.Account]bool{}, 0
	for _, account := range own {
		isOwn[account] = true
	}
	for _, leg := range x.Legs() {
		if leg.Direction == ledger.Debit {
			debits++
		}
		isMigration := leg.Account == own[ledger.MigrationAccount.Number(x.Currency)]
		if leg.Direction == ledger.Debit && !isMigration || leg.Direction == ledger.Credit && isOwn[leg.Account] || debits > 1 {
			r.find(Postings, x.ID, "it is an opening, and moves %s", describe(x.Legs(), x.Currency))
			return
		}
	}
}

func legsOf(v voucher.Voucher) []ledger.Leg {
	legs := make([]ledger.Leg, len(v.Legs))
	for i, leg := range v.Legs {
		legs[i] = ledger.Leg{Account: leg.Account, Direction: leg.Direction, Amount: leg.Amount}
	}
	return legs
}

func opposites(legs []ledger.Leg) []ledger.Leg {
	for i, leg := range legs {
		legs[i].Direction = leg.Direction.Opposite()
	}
	return legs
}

// checkVouchers is the other half of checkWithoutTransfer: no voucher lacks its transaction or its key.
func (v Verifier) checkVouchers(ctx context.Context, ids [][16]byte, r *Report) error {
	page, err := queries.On(v.Pool).ListVouchersToVerify(ctx, ids)
	for _, each := range page {
		switch archived := each.MayBeArchived && !each.HasTransaction; {
		case !each.HasTransaction && !archived:
			r.find(Postings, each.ID, "a back end's voucher names it, and it does not exist or is a transfer's")
		case each.StrayLegs > 0 && !archived:
			r.find(Postings, each.ID, "%d of its voucher's legs do not match the entries that they name", each.StrayLegs)
		case !each.HasKey:
			r.find(Postings, each.ID, "its idempotency key is not stored, so a repeat would post it again")
		}
	}
	return err
}
