package verification

import (
	"context"
	"math"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
)

var accountsSQL, holdsSQL = statement("accounts"), statement("holds")

type entry struct {
	Account                        id.Account
	Sequence, Change, BalanceAfter int64
}

// follow checks an entry against the one before it in the table.
func (e entry) follow(before entry, r *Report) {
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
	entries, next, err := page[entry](ctx, v.Pool, `
		SELECT account_id, sequence_no, CASE direction WHEN 'credit' THEN amount ELSE -amount END, balance_after
		FROM ledger_entries WHERE (account_id, sequence_no) > ($1, $2) ORDER BY account_id, sequence_no LIMIT $3`, [16]byte(last.Account), after)
	for _, e := range entries {
		e.follow(*last, r)
		*last = e
	}
	r.Checked.Entries += int64(len(entries))
	return next != nil, err
}

type account struct {
	ID                    id.Account
	LastSequence, Balance int64
	// As its last entry has them.
	Entries, BalanceAfter int64
}

func (v Verifier) checkAccounts(ctx context.Context, at *id.Account, r *Report) (more bool, err error) {
	accounts, next, err := page[account](ctx, v.Pool, accountsSQL, [16]byte(*at))
	for _, a := range accounts {
		if a.Entries < a.LastSequence {
			r.find(Sequences, a.ID, "it lacks %s", span("entry", "entries", a.Entries+1, a.LastSequence))
		} else if a.Entries > a.LastSequence {
			r.find(Sequences, a.ID, "it does not count %s", span("entry", "entries", a.LastSequence+1, a.Entries))
		}
		if a.Balance != a.BalanceAfter {
			r.find(Balances, a.ID, "its balance is %d, and its entries leave %d", a.Balance, a.BalanceAfter)
		}
	}
	r.Checked.Accounts += int64(len(accounts))
	if next != nil {
		*at = next.ID
	}
	return next != nil, err
}

// checkHolds is a single statement, since open transfers have no index by account.
// It reads every account and every open transfer, and none of history.
func (v Verifier) checkHolds(ctx context.Context, _ *struct{}, r *Report) (more bool, err error) {
	return false, pgx.BeginFunc(ctx, v.Pool, func(tx pgx.Tx) error {
		if err := postgres.PlanForBulk(ctx, tx); err != nil {
			return err
		}
		var account id.Account
		var held, open string
		var faulty, listed int64
		rows, _ := tx.Query(ctx, holdsSQL, findingsKept) // rows reports the error
		_, err := pgx.ForEachRow(rows, []any{&account, &held, &open, &faulty}, func() error {
			r.find(Holds, account, "it holds %s, and its open transfers come to %s", held, open)
			listed++
			return nil
		})
		r.FindingCount += faulty - listed
		return err
	})
}
