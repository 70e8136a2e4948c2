package verification

import (
	"context"
	"math"

	"github.com/wonjang/wonjang/write-service/internal/store/queries"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
)

// entry is a ledger entry. Change is what it adds to its account's balance.
type entry struct {
	Account                        id.Account
	Sequence, Change, BalanceAfter int64
}

// checkFollows checks an entry against the one before it in the table.
func (e entry) checkFollows(before entry, r *Report) {
	if before.Account != e.Account {
		before = entry{}
	}
	switch {
	case e.Sequence <= before.Sequence:
		r.find(Sequences, e.Account, "entry %d is out of sequence", e.Sequence)
	case e.Sequence > before.Sequence+1:
		r.find(Sequences, e.Account, "it lacks %s", span("entry", "entries", before.Sequence+1, e.Sequence-1))
	case e.BalanceAfter != before.BalanceAfter+e.Change:
		r.find(Balances, e.Account, "entry %d moves %+d, and takes the balance from %d to %d", e.Sequence, e.Change, before.BalanceAfter, e.BalanceAfter)
	}
}

// checkEntries and checkAccounts together show that a balance is the sum of its
// entries, and no statement has to add up a busy account's whole history.
func (v Verifier) checkEntries(ctx context.Context, last *entry, r *Report) (more bool, err error) {
	after := last.Sequence
	if *last == (entry{}) {
		after = math.MinInt64
	}
	rows, err := queries.On(v.Pool).ListEntriesAfter(ctx, queries.ListEntriesAfterParams{Account: last.Account, Sequence: after, Most: pageSize + 1})
	rows, next := splitPage(rows)
	for _, row := range rows {
		entry(row).checkFollows(*last, r)
		*last = entry(row)
	}
	r.Checked.Entries += int64(len(rows))
	return next != nil, err
}

// checkAccounts checks each account's balance and sequence number against its last entry.
func (v Verifier) checkAccounts(ctx context.Context, at *id.Account, r *Report) (more bool, err error) {
	accounts, err := queries.On(v.Pool).ListAccountsWithLastEntry(ctx, *at, pageSize+1)
	accounts, next := splitPage(accounts)
	for _, a := range accounts {
		if a.EntrySequenceNo < a.LastSequenceNo {
			r.find(Sequences, a.ID, "it lacks %s", span("entry", "entries", a.EntrySequenceNo+1, a.LastSequenceNo))
		} else if a.EntrySequenceNo > a.LastSequenceNo {
			r.find(Sequences, a.ID, "it does not count %s", span("entry", "entries", a.LastSequenceNo+1, a.EntrySequenceNo))
		}
		if int64(a.LedgerBalance) != a.EntryBalance {
			r.find(Balances, a.ID, "its balance is %d, and its entries leave %d", a.LedgerBalance, a.EntryBalance)
		}
	}
	r.Checked.Accounts += int64(len(accounts))
	if next != nil {
		*at = next.ID
	}
	return next != nil, err
}

// checkHolds checks that each account holds what its open transfers and holds come to. It is a single
// statement, since open transfers have no index by account. It reads every account and every
// open transfer, and none of history.
func (v Verifier) checkHolds(ctx context.Context, _ *struct{}, r *Report) (more bool, err error) {
	return false, pgx.BeginFunc(ctx, v.Pool, func(tx pgx.Tx) error {
		if err := postgres.PlanForBulk(ctx, tx); err != nil {
			return err
		}
		wrong, err := queries.On(tx).ListAccountsWithWrongHolds(ctx, findingsKept)
		for _, a := range wrong {
			r.find(Holds, id.Account(a.Account), "it holds %s, and its open transfers and holds come to %s", a.Held, a.Open)
		}
		if len(wrong) > 0 {
			r.FindingCount += wrong[0].Total - int64(len(wrong)) // those that the query left out
		}
		return err
	})
}
