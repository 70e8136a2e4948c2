package verify_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func (s scene) endPeriod() {
	s.t.Helper()
	for _, step := range []string{`SELECT make_next_period()`, `SELECT open_next_period()`} {
		drive.Eventually(s.t, func(c *assert.CollectT) { // each gives way to whoever is writing
			_, err := s.db.Exec(s.t.Context(), step)
			assert.NoError(c, err)
		})
	}
}

func (s scene) awaitCutJob(condition string) {
	s.t.Helper()
	s.await(`WITH hastened AS (UPDATE jobs SET due_at = now() WHERE name IN ('seal', 'verify_new', 'cut')) SELECT ` + condition + ` FROM jobs WHERE name = 'cut'`)
}

// payInOpenPeriod moves one won from Ann to Bob a number of times, and keeps the directory of entries as its trigger would.
func (s scene) payInOpenPeriod(batch, count int) {
	s.tamper(`
		INSERT INTO entry_ranges SELECT id, last_sequence_no + 1, ledger_balance, open_period() FROM accounts WHERE id IN ($ann, $bob) AND period <> open_period();
		UPDATE accounts SET period = open_period(), earlier_entries = last_sequence_no WHERE id IN ($ann, $bob) AND period <> open_period();` +
		strings.Replace(payments(batch, count), "gen_random_uuid()", fmt.Sprintf("('f%d' || lpad(n::text, 30, '0'))::uuid", batch), 1))
}

func countFindings(printed string) int {
	return len(regexp.MustCompile(`(?m)^[a-z]+: `).FindAllString(printed, -1))
}

func TestACutStandsForThePeriodsBeforeIt(t *testing.T) {
	s := copied(t)
	s.endPeriod()
	s.payInOpenPeriod(1, 300) // which opens more accounts than a page has
	s.endPeriod()
	s.endPeriod() // one with no rows
	s.payInOpenPeriod(2, 5)
	served, _ := s.served()
	s.awaitCutJob(`(SELECT count(*) FROM cuts) = 3`)
	assert.Equal(t, []string{"1 3 600", "2 303 900", "3 303 900"}, value[[]string](s,
		`SELECT array_agg(concat_ws(' ', period, sequence_no, balance) ORDER BY period) FROM opening_balances WHERE account_id = $bob`))
	assert.Equal(t, 3, served.routine().Cut.Period)
	s.isSound()

	const move = `UPDATE ledger_transactions SET period = %[1]d WHERE period = %[2]d; UPDATE ledger_entries SET period = %[1]d WHERE period = %[2]d`
	s.tamper(fmt.Sprintf(move, 2, 1))
	assert.Equal(t, 1, countFindings(s.finds(`seals: period 2: it has rows whose written_by is another period's`)))
	s.tamper(fmt.Sprintf(move, 1, 2))

	first, second := value[int64](s, `SELECT checkpoint FROM cuts WHERE period = 1`), value[int64](s, `SELECT checkpoint FROM cuts WHERE period = 2`)
	older, middle := s.exported("0.jsonl", fmt.Sprint("--last=", first)), s.exported("1.jsonl", fmt.Sprint("--first=", first+1), fmt.Sprint("--last=", second))
	assert.Contains(t, s.check("seal-public.pem", middle), "and cuts: 2")
	assert.Contains(t, s.check("seal-public.pem", older, middle, s.exported("rest.jsonl", fmt.Sprint("--first=", second+1))), "OK: ")
	edited := filepath.Join(t.TempDir(), "edited")
	require.NoError(t, os.WriteFile(edited, []byte(strings.Replace(string(drive.Must(os.ReadFile(middle))(t)), `"balance":900,`, `"balance":901,`, 1)), 0o600))
	assert.Contains(t, s.check("seal-public.pem", edited), "are not the opening balances that the cut of period 2 sealed")

	balances := func(period int) string {
		return value[string](s, fmt.Sprintf(`SELECT string_agg(b::text, ' ' ORDER BY a.id) FROM accounts a, periods p, balance_at(a.id, p.opened_at) b WHERE p.number = %d`, period))
	}
	before := []string{balances(1), balances(2), balances(3)}
	assert.Contains(t, before[0], "(600,3,0)")
	assert.Contains(t, before[1], "(900,303,0)")
	s.tamper(`UPDATE periods SET state = 'detached' WHERE number = 0`)
	s.finds(`seals: cut 1: the periods before it are said to be detached`)
	s.tamper(`DELETE FROM batches; TRUNCATE ledger_entries_0, ledger_transactions_0; DELETE FROM transfers_0 WHERE id <> $held`)
	after := []string{balances(1), balances(2), balances(3)}
	assert.Equal(t, before, after)
	_, err := s.db.Exec(t.Context(), withUUIDs(`SELECT balance_at($bob, '2020-01-01')`))
	require.ErrorContains(t, err, "WJ410")
	assert.Equal(t, 1, countFindings(s.finds(`seals: period 0: it is said to be detached, and the audit trail does not say so`)))
	s.tamper(`UPDATE routine_verification SET signature = ''; UPDATE jobs SET fence = fence + 1 WHERE name = 'verify_new'`)
	assert.Empty(t, served.routine().Findings)

	s.tamper(`UPDATE opening_balances SET balance = balance + 1 WHERE account_id = $bob AND period = 1;
		DELETE FROM opening_balances WHERE account_id = $ann AND period = 2; UPDATE cuts SET statement = statement || ' ' WHERE period = 3`)
	s.finds(`seals: cut 1: one or more of the \d+ sealed opening balances has changed`, `balances: $bob: entry 4 moves \+1, and takes the balance from 601 to 601`,
		`seals: cut 2: \d+ opening balances were sealed`, `seals: cut 3: it has been changed`)
}

// A cut that took the table's word would make a forgery good, once the period was detached.
func TestACutIsNotSignedOverBalancesThatWereNotSealed(t *testing.T) {
	s := copied(t)
	served, _ := s.served()
	s.tamper(`UPDATE jobs SET enabled = false WHERE name = 'cut'`)
	s.endPeriod()
	drive.Must(served.Ops(drive.Maker).RunJobWithResponse(t.Context(), "seal"))(t) // whose audit record is in the new period
	require.Empty(t, served.routine().Findings)

	const edit = `UPDATE ledger_entries SET balance_after = %d WHERE account_id = $bob AND sequence_no = 3;`
	s.tamper(fmt.Sprintf(edit, 9000) + `UPDATE jobs SET enabled = true WHERE name = 'cut'`)
	s.awaitCutJob(`last_error LIKE '%does not hold: ledger_entries%'`)
	assert.Equal(t, 9000, value[int](s, `SELECT balance FROM opening_balances WHERE account_id = $bob`), "the forgery has been copied")
	s.tamper(fmt.Sprintf(edit, 600))
	s.awaitCutJob(`EXISTS (SELECT FROM cuts)`)
	assert.Equal(t, 600, value[int](s, `SELECT balance FROM opening_balances WHERE account_id = $bob`))
	s.isSound()
}
