package migrations_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func (db database) endPeriod(t *testing.T) {
	t.Helper()
	run(t, db.writer, `SELECT make_next_period()`)
	run(t, db.writer, `SELECT open_next_period()`)
}

func TestWhatIsUniqueIsSoInAllPeriods(t *testing.T) {
	t.Parallel()
	db := setup(t)
	add := func(id, transfer, kind, reverses string) string {
		return fmt.Sprintf(`INSERT INTO ledger_transactions (id, transfer_id, effective_at, kind, currency, reverses)
			VALUES (u('%s'), u('%s'), now(), '%s', 'KRW', %s);`, id, transfer, kind, reverses)
	}
	withID := func(key string) string {
		return strings.Replace(failedTransfer(key, 1), "gen_random_uuid()", "u('sent')", 1)
	}
	run(t, db.writer, withID("key")+add("undone", "first", "reversal", "u('first')")+add("second", "second", "payment", "NULL"))
	db.endPeriod(t)
	db.endPeriod(t)

	won := transaction("t", "KRW")
	again := []entry{{"ann", 1, -10, 90}, {"bank", 1, 10, -90}}
	for name, c := range map[string]struct{ complaint, sql string }{
		"a new posting":    {accepted, won + annPaysBen("t", 10)},
		"a new key":        {accepted, failedTransfer("other", 1)},
		"a first reversal": {accepted, add("t", "second", "reversal", "u('second')")},

		"a key":                 {"one_transfer_for_each_key", failedTransfer("key", 1)},
		"a transfer's id":       {"must be new", withID("other")},
		"a transaction's id":    {"ledger_transactions_pkey", add("first", "other", "payment", "NULL")},
		"a transfer's payment":  {"once_for_each_transfer", add("t", "first", "payment", "NULL")},
		"a reversal":            {"reversed_once", add("t", "other", "reversal", "u('first')")},
		"a reversal of nothing": {"must reverse one that exists", add("t", "other", "reversal", "u('nothing')")},
		"an entry's number":     {badTransaction, won + book("t", []entry{{"ann", 1, -10, 100}, {"bank", 1, 10, -100}})},
		"one among new entries": {badTransaction, won + book("t", append(again, entry{"ann", 2, 5, 105}, entry{"bank", 2, -5, -105}), state{"ann", 2, 105}, state{"bank", 2, -105})},
		"an ended period":       {"open period", `INSERT INTO ledger_transactions (id, transfer_id, effective_at, kind, currency, period) VALUES (u('t'), u('t'), now(), 'payment', 'KRW', 1)`},
	} {
		t.Run(name, func(t *testing.T) { db.expectOfBoth(t, c.complaint, c.sql) })
	}
	expect(t, db.writer, denied, `DELETE FROM transfer_keys`)
	expect(t, db.writer, denied, `INSERT INTO ledger_entries_2 TABLE ledger_entries`)
	expect(t, db.owner, "rows are never", `TRUNCATE ledger_entries_0`)
	expect(t, db.reader, denied, `SELECT make_next_period()`)
}

func TestAPeriodIsARangeOfCommits(t *testing.T) {
	t.Parallel()
	db := setup(t)
	straggler := connect(t, db.writer.Config().ConnString())
	prepared, err := straggler.Prepare(t.Context(), "record", addRecord)
	require.NoError(t, err)
	run(t, straggler, prepared.Name)

	run(t, db.writer, `SELECT make_next_period()`)
	run(t, straggler, `BEGIN; `+addRecord)
	expect(t, db.writer, "lock timeout", `SELECT open_next_period()`)
	run(t, straggler, `COMMIT; BEGIN; UPDATE accounts SET version = version + 1`)
	run(t, db.writer, `SELECT open_next_period()`)
	run(t, straggler, prepared.Name)
	run(t, straggler, transaction("t", "KRW")+annPaysBen("t", 10)+`COMMIT`)

	assert.Equal(t, "{0,0,0,1}", answer(t, db.writer, `SELECT array_agg(period ORDER BY written_by) FROM audit_events WHERE period = period_of_commit(written_by)`))
	assert.Equal(t, "{0,1}", answer(t, db.reader, `SELECT array_agg(period ORDER BY sequence_no) FROM ledger_entries
		WHERE account_id = u('ann') AND period = period_of_commit(written_by) AND period = period_of_entry(account_id, sequence_no)`))
	expect(t, db.writer, "no period is ready", `SELECT open_next_period()`)
}
