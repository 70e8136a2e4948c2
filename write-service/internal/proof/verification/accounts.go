package verification

import (
	"bytes"
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/wonjang/wonjang/write-service/internal/store/queries"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/store/sealedrows"
)

type entry sealedrows.Entry

// checkFollows checks an entry against the one before it in its account.
func (e entry) checkFollows(before entry, r *Report) {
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
	rows, err := queries.On(v.Pool).ListEntriesAfter(ctx, queries.ListEntriesAfterParams{Account: last.Account, Sequence: after, Most: pageSize})
	if err != nil || len(rows) == 0 {
		return false, err
	}
	page := make([]entry, len(rows))
	for i, row := range rows {
		page[i] = entry(row)
	}
	*last = page[len(page)-1]
	_, err = v.checkSequences(ctx, page, r)
	return err == nil && len(rows) == pageSize, err
}

// checkSequences checks that each of some entries follows the one before it, and returns their accounts.
func (v Verifier) checkSequences(ctx context.Context, entries []entry, r *Report) (touched, error) {
	slices.SortFunc(entries, func(a, b entry) int {
		return cmp.Or(bytes.Compare(a.Account[:], b.Account[:]), cmp.Compare(a.Sequence, b.Sequence))
	})
	// An account's entries are not always in the order of their commits' numbers, so there can be a gap anywhere.
	var afterGap []entry
	var wanted [][16]byte
	var sequences []int64
	objects := touched{}
	for i, e := range entries {
		if i > 0 && entries[i-1].Account == e.Account && entries[i-1].Sequence >= e.Sequence-1 {
			e.checkFollows(entries[i-1], r)
			continue
		}
		afterGap, wanted, sequences = append(afterGap, e), append(wanted, e.Account), append(sequences, e.Sequence)
		objects.add(accountType, e.Account)
	}
	earlier, err := queries.On(v.Pool).ListEntriesBefore(ctx, queries.ListEntriesBeforeParams{Accounts: wanted, Sequences: sequences, Period: v.period})
	for i, before := range earlier {
		afterGap[i].checkFollows(entry{Sequence: before.Sequence, BalanceAfter: before.BalanceAfter}, r)
	}
	r.Checked.Entries += int64(len(entries))
	return objects, err
}

// checkAccounts checks each account's balance and sequence number against its last entry.
func (v Verifier) checkAccounts(ctx context.Context, ids [][16]byte, r *Report) error {
	accounts, err := queries.On(v.Pool).ListAccountsWithLastEntry(ctx, v.period, ids)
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
	return err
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
