package verification

import (
	"context"
	"slices"

	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/store/ledgerscan"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
	"github.com/wonjang/wonjang/write-service/internal/store/sealedrows"
)

// checkTransactions checks that each transaction is sound, and is one that its transfer or its voucher calls for.
// checkTransfers is the other half: it checks that no transfer lacks one. It returns the transfers and the vouchers.
func (v Verifier) checkTransactions(ctx context.Context, commits sealedrows.Range, r *Report) (touched, error) {
	transactions, err := ledgerscan.Transactions(ctx, v.Pool, commits)
	if err != nil {
		return nil, err
	}
	own, err := v.ownAccounts(ctx)
	if err != nil {
		return nil, err
	}
	stored, err := v.vouchersOf(ctx, transactions)
	if err != nil {
		return nil, err
	}
	objects := touched{}
	for _, x := range transactions {
		if x.Transfer.IsZero() {
			objects.add(voucherType, x.ID)
		} else {
			objects.add(transferType, x.Transfer)
		}
		switch {
		case !checkDoubleEntry(x, r):
		case x.Transfer.IsZero():
			checkWithoutTransfer(x, stored, own, r)
		default:
			checkAgainstTransfer(withFeesTogether(x, own), expectedTransactions(x.Terms, own), r)
		}
	}
	r.Checked.Transactions += int64(len(transactions))
	return objects, nil
}

func (v Verifier) ownAccounts(ctx context.Context) (ownAccounts, error) {
	accounts, err := queries.On(v.Pool).ListOwnAccounts(ctx)
	own := ownAccounts{}
	for _, a := range accounts {
		own[a.Number] = a.ID
	}
	return own, err
}

// checkDoubleEntry checks what holds for every transaction, whatever it is for.
func checkDoubleEntry(x ledgerscan.Transaction, r *Report) (sound bool) {
	purpose := "no transfer"
	if !x.Transfer.IsZero() {
		purpose = x.Transfer.String()
	}
	switch legs := x.Legs(); {
	case !x.Exists:
		r.find(Transactions, x.ID, "entries name it, and it does not exist")
	case x.Sum != "0":
		r.find(Transactions, x.ID, "its entries sum to %s; it is for %s", x.Sum, purpose)
	case len(legs) < 2 || len(legs) > ledger.MaxLegs:
		r.find(Transactions, x.ID, "it has %d entries, and not 2 to %d; it is for %s", len(legs), ledger.MaxLegs, purpose)
	case !x.OneCommit:
		r.find(Transactions, x.ID, "it has entries that its own commit did not write; it is for %s", purpose)
	case !x.OneCurrency:
		r.find(Transactions, x.ID, "it is in %.10q, and %s is not, or does not exist", x.Currency, listAccounts(legs, " or "))
	case !x.OneTime:
		r.find(Transactions, x.ID, "it and its entries in %s differ in time", listAccounts(legs, " and "))
	default:
		return true
	}
	return false
}

// checkAgainstTransfer checks that a transaction is one of those that its transfer should have.
func checkAgainstTransfer(x ledgerscan.Transaction, expected []expectedTransaction, r *Report) {
	i := slices.IndexFunc(expected, func(e expectedTransaction) bool { return e.kind == x.Kind })
	switch {
	case !x.HasTransfer:
		r.find(Postings, x.Transfer, "it does not exist, and %s is for it", x.ID)
	case i < 0:
		r.find(Postings, x.Transfer, "it is %.20s, which calls for no %.20s, and it has %s", x.Status, x.Kind, x.ID)
	case !sameLegs(x.Legs(), expected[i].legs) || x.Currency != x.Terms.Currency:
		r.find(Postings, x.Transfer, "its %s %s moves %s, and should move %s",
			x.Kind, x.ID, describe(x.Legs(), x.Currency), describe(expected[i].legs, x.Terms.Currency))
	case x.Kind == ledger.Reversal && x.Reverses != x.PostedBy:
		r.find(Postings, x.Transfer, "its reversal %s undoes %s, and should undo %s", x.ID, x.Reverses, x.PostedBy)
	}
}
