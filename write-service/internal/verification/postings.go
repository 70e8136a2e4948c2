package verification

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/ledger"
	"github.com/wonjang/wonjang/write-service/internal/seal"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

var transactionsSQL, transfersSQL = withTerms("transactions"), withTerms("transfers")

func withTerms(name string) string {
	return strings.Replace(statement(name), "{terms}", "\n"+statement("terms"), 1)
}

// transaction is a row of transactions.sql.
type transaction struct {
	ID         id.Transaction
	Exists     bool // or else only entries name it
	TransferID id.Transfer
	Kind       ledger.Kind
	InCurrency money.Currency
	Reverses   id.Transaction

	Entries              int64
	Total                string // which may not fit an integer
	Debited, Credited    id.Account
	Moved                int64
	OneCurrency, OneTime bool

	HasTransfer bool
	terms
}

// checkTransactions shows that each posting is one that its transfer calls for, and
// checkTransfers that none is missing.
func (v Verifier) checkTransactions(ctx context.Context, from *uint64, r *Report) (more bool, err error) {
	piece, more, err := seal.Cut(ctx, v.Pool, seal.Range{From: *from, To: math.MaxUint64}, pageSize)
	if err != nil {
		return false, err
	}
	rows, _ := v.Pool.Query(ctx, transactionsSQL, piece.From, piece.To) // rows reports the error
	transactions, err := pgx.CollectRows(rows, pgx.RowToStructByPos[transaction])
	if err != nil {
		return false, err
	}
	own, err := v.ownAccounts(ctx, transactions)
	if err != nil {
		return false, err
	}
	for _, x := range transactions {
		if x.balances(r) {
			x.match(own, r)
		}
	}
	r.Checked.Transactions += int64(len(transactions))
	*from = piece.To
	return more, nil
}

func (v Verifier) ownAccounts(ctx context.Context, transactions []transaction) (ownAccounts, error) {
	var numbers []string
	seen := map[money.Currency]bool{}
	for _, x := range transactions {
		if c := x.Currency; !seen[c] {
			seen[c] = true
			numbers = append(numbers, ledger.FundingNumber(c), ledger.ClearingNumber(c), ledger.SettlementNumber(c),
				ledger.ReceivableNumber(c), ledger.SuspenseNumber(c), ledger.LossesNumber(c))
		}
	}
	own := ownAccounts{}
	var number string
	var account id.Account
	rows, _ := v.Pool.Query(ctx, `SELECT number, id FROM accounts WHERE number = ANY($1) AND owner_id IS NULL`, numbers) // rows reports the error
	_, err := pgx.ForEachRow(rows, []any{&number, &account}, func() error {
		own[number] = account
		return nil
	})
	return own, err
}

func (x transaction) balances(r *Report) bool {
	switch {
	case !x.Exists:
		r.find(Transactions, x.ID, "entries name it, and it does not exist")
	case x.Total != "0":
		r.find(Transactions, x.ID, "its entries sum to %s; it is for %s", x.Total, x.TransferID)
	case x.Entries != 2:
		r.find(Transactions, x.ID, "it has %d entries, and not 2; it is for %s", x.Entries, x.TransferID)
	case !x.OneCurrency:
		r.find(Transactions, x.ID, "it is in %.10q, and %s or %s is not, or does not exist", x.InCurrency, x.Debited, x.Credited)
	case !x.OneTime:
		r.find(Transactions, x.ID, "it and its entries in %s and %s differ in time", x.Debited, x.Credited)
	default:
		return true
	}
	return false
}

func (x transaction) match(own ownAccounts, r *Report) {
	calledFor := x.calledFor(own)
	i := slices.IndexFunc(calledFor, func(m movement) bool { return m.kind == x.Kind })
	switch {
	case !x.HasTransfer:
		r.find(Postings, x.TransferID, "it does not exist, and %s is for it", x.ID)
	case i < 0:
		r.find(Postings, x.TransferID, "it is %.20s, which calls for no %.20s, and it has %s", x.Status, x.Kind, x.ID)
	case calledFor[i] != movement{x.Kind, x.Debited, x.Credited, x.Moved} || x.InCurrency != x.Currency:
		want := calledFor[i]
		r.find(Postings, x.TransferID, "its %s %s moves %d %.10s from %s to %s, and should move %d %.10s from %s to %s",
			x.Kind, x.ID, x.Moved, x.InCurrency, x.Debited, x.Credited, want.amount, x.Currency, want.from, want.to)
	case x.Kind == ledger.Reversal && x.Reverses != x.Transaction:
		r.find(Postings, x.TransferID, "its reversal %s undoes %s, and should undo %s", x.ID, x.Reverses, x.Transaction)
	}
}

// booked is a row of transfers.sql.
type booked struct {
	ID             id.Transfer
	LastStep       transfer.Status
	Kinds          []ledger.Kind
	Transactions   []id.Transaction
	RightRecipient bool
	terms
}

func (v Verifier) checkTransfers(ctx context.Context, at *id.Transfer, r *Report) (more bool, err error) {
	transfers, next, err := page[booked](ctx, v.Pool, transfersSQL, [16]byte(*at))
	for _, t := range transfers {
		t.check(r)
	}
	r.Checked.Transfers += int64(len(transfers))
	if next != nil {
		*at = next.ID
	}
	return next != nil, err
}

func (t booked) check(r *Report) {
	if t.LastStep != t.Status {
		r.find(Postings, t.ID, "it is %.20s, and its last step is to %.20q", t.Status, t.LastStep)
	}
	if !t.RightRecipient {
		r.find(Postings, t.ID, "its destination, %s, does not have the number that was asked for", t.Destination)
	}
	for i, want := range t.calledFor(nil) {
		switch has := slices.Index(t.Kinds, want.kind); {
		case has < 0:
			r.find(Postings, t.ID, "it is %s, and lacks its %s", t.Status, want.kind)
		case i == 0 && t.Transactions[has] != t.Transaction:
			r.find(Postings, t.ID, "it names %s, and was posted by %s", t.Transaction, t.Transactions[has])
		}
	}
}
