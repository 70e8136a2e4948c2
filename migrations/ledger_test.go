package migrations_test

import (
	"fmt"
	"strings"
	"testing"
)

const (
	badTransaction = "ledger transaction"
	badAccount     = "must change by exactly its new entries"
	overdrawn      = "available_balance_is_not_negative"
)

// annPaysBen is a posting that is in order, given its transaction.
func annPaysBen(transaction string, amount int64) string {
	return book(transaction, []entry{{"ann", 2, -amount, 100 - amount}, {"ben", 1, amount, amount}},
		state{"ann", 2, 100 - amount}, state{"ben", 1, amount})
}

// bothCurrencies is one statement, in which Ann pays Ben ten won, and the bank lends him a dollar.
func bothCurrencies(ofDollars, ofWon string) string {
	sql := book(ofWon, []entry{{"ann", 2, -10, 90}, {"ben", 1, 10, 10}, {"loans", 1, -1, -1}, {"dollars", 1, 1, 1}},
		state{"ann", 2, 90}, state{"ben", 1, 10}, state{"loans", 1, -1}, state{"dollars", 1, 1})
	return `INSERT INTO accounts (id, number, currency) VALUES (u('loans'), 'loans', 'USD');` +
		strings.Replace(sql, "SELECT u('"+ofWon+"')", "SELECT u(CASE abs(change) WHEN 1 THEN '"+ofDollars+"' ELSE '"+ofWon+"' END)", 1)
}

func TestPostings(t *testing.T) {
	t.Parallel()
	db := setup(t)
	const most = 1<<53 - 1
	won := transaction("t", "KRW")
	pay, annAfter := entry{"ann", 2, -10, 90}, state{"ann", 2, 90}
	ten := []entry{pay, {"ben", 1, 10, 10}}

	for name, c := range map[string]struct{ complaint, sql string }{
		"in order":      {accepted, won + annPaysBen("t", 100)},
		"three entries": {accepted, won + book("t", []entry{pay, {"ben", 1, 4, 4}, {"ben", 2, 6, 10}}, annAfter, state{"ben", 2, 10})},

		"unbalanced":                 {badTransaction, won + book("t", []entry{pay, {"ben", 1, 11, 11}}, annAfter, state{"ben", 1, 11})},
		"one side only":              {badTransaction, won + book("t", []entry{pay}, annAfter)},
		"mixed currencies":           {badTransaction, won + book("t", []entry{pay, {"dollars", 1, 10, 10}}, annAfter, state{"dollars", 1, 10})},
		"not its accounts' currency": {badTransaction, transaction("t", "USD") + annPaysBen("t", 10)},
		"two currencies at once":     {accepted, won + transaction("usd", "USD") + bothCurrencies("usd", "t")},
		"each in the other's":        {badTransaction, won + transaction("usd", "USD") + bothCurrencies("t", "usd")},
		"no such transaction":        {badTransaction, annPaysBen("t", 10)},
		"added to an old one":        {badTransaction, annPaysBen("first", 10)},
		"no such account":            {badTransaction, won + book("t", []entry{pay, {"nobody", 1, 10, 10}}, annAfter)},
		"no balance changed":         {badTransaction, won + book("t", ten)},
		"one balance changed":        {badTransaction, won + book("t", ten, annAfter)},
		"history misstates it":       {badTransaction, won + book("t", []entry{pay, {"ben", 1, 10, 99}}, annAfter, state{"ben", 1, 10})},
		"overdrawn in passing":       {badTransaction, won + book("t", []entry{{"ben", 1, -10, -10}, {"ben", 2, 10, 0}}, state{"ben", 2, 0})},

		"one after another": {accepted, won + annPaysBen("t", 10) + transaction("next", "KRW") +
			book("next", []entry{{"ann", 3, -5, 85}, {"ben", 2, 5, 15}}, state{"ann", 3, 85}, state{"ben", 2, 15})},
		"an entry counted twice": {badAccount, won + annPaysBen("t", 10) + `UPDATE accounts SET ledger_balance = 20, last_sequence_no = 2 WHERE id = u('ben')`},
		"a gap in the sequence":  {badAccount, won + book("t", []entry{pay, {"ben", 2, 10, 10}}, annAfter, state{"ben", 2, 10})},
		"balances move too far":  {badAccount, won + book("t", []entry{{"ann", 2, -10, 80}, {"ben", 1, 10, 20}}, state{"ann", 2, 80}, state{"ben", 1, 20})},
		"a balance, no entry":    {badAccount, `UPDATE accounts SET ledger_balance = 101 WHERE id = u('ann')`},
		"an entry is disowned":   {badAccount, `UPDATE accounts SET ledger_balance = 0, last_sequence_no = 0 WHERE id = u('ann')`},
		"a sequence number used": {"ledger_entries_pkey", won + book("t", []entry{{"ann", 1, -10, 90}, {"ben", 1, 10, 10}}, annAfter, state{"ben", 1, 10})},
		"an amount of zero":      {"amount_check", won + annPaysBen("t", 0)},
		"opened with money":      {"opens with no money", `INSERT INTO accounts (id, number, ledger_balance) VALUES (u('new'), '9', 1)`},

		"overdrawn":            {overdrawn, won + annPaysBen("t", 101)},
		"all of it held":       {accepted, `UPDATE accounts SET reserved_amount = 100 WHERE id = u('ann')`},
		"more than it is held": {overdrawn, `UPDATE accounts SET reserved_amount = 101 WHERE id = u('ann')`},
		"held money is spent":  {overdrawn, `UPDATE accounts SET reserved_amount = 91 WHERE id = u('ann');` + won + annPaysBen("t", 10)},
		"a negative hold":      {"reserved_amount_check", `UPDATE accounts SET reserved_amount = -1 WHERE id = u('ann')`},
		"closed with money":    {"closed_account_is_empty", `UPDATE accounts SET status = 'closed' WHERE id = u('ann')`},
		"paid when closed":     {"closed_account_is_empty", `UPDATE accounts SET status = 'closed' WHERE id = u('ben');` + won + annPaysBen("t", 10)},
		"too large a balance": {"balance_fits_in_json", won + book("t",
			[]entry{{"bank", 2, -most, -most - 100}, {"ann", 2, most, most + 100}}, state{"bank", 2, -most - 100}, state{"ann", 2, most + 100})},
	} {
		t.Run(name, func(t *testing.T) { db.expectOfBoth(t, c.complaint, c.sql) })
	}
}

func TestATransactionIsReversedOnceAndByName(t *testing.T) {
	t.Parallel()
	db := setup(t)
	add := func(transfer, kind, reverses string) string {
		return fmt.Sprintf(`INSERT INTO ledger_transactions (id, transfer_id, effective_at, kind, currency, reverses)
			VALUES (gen_random_uuid(), u('%s'), now(), '%s', 'KRW', %s);`, transfer, kind, reverses)
	}
	db.expectOfBoth(t, accepted, add("first", "reversal", "u('first')"))
	db.expectOfBoth(t, "reversed_once", add("first", "reversal", "u('first')")+add("other", "reversal", "u('first')"))
	db.expectOfBoth(t, "reversal_names_its_original", add("first", "reversal", "NULL"))
	db.expectOfBoth(t, "reversal_names_its_original", add("other", "payment", "u('first')"))
	db.expectOfBoth(t, "must reverse one that exists", add("first", "reversal", "u('nothing')"))
	db.expectOfBoth(t, "once_for_each_transfer", add("first", "payment", "NULL"))
}
