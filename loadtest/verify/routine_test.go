package verify_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

// routine returns the state of routine verification, once it has checked all that is committed.
func (s scene) routine() (r opsclient.RoutineVerification) {
	s.t.Helper()
	s.seal()
	newest := s.newest()
	drive.Eventually(s.t, func(c *assert.CollectT) {
		drive.Must(s.db.Exec(s.t.Context(), `UPDATE jobs SET due_at = now() WHERE name = 'verify_new'`))(s.t)
		read, err := s.Ops(drive.Support).GetRoutineVerificationWithResponse(s.t.Context())
		require.Equal(c, "200", drive.Result(read, err))
		r = *read.JSON200
		assert.GreaterOrEqual(c, r.Checkpoint, newest)
	})
	return r
}

func TestRoutineVerificationReadsWhatIsNewAndCannotBeMadeToSkip(t *testing.T) {
	s, _ := copied(t).served()
	pay := func(batch int, forgery string) opsclient.RoutineVerification {
		s.tamper(payments(batch, 500) + forgery)
		drive.Must(s.Ops(drive.Maker).RunJobWithResponse(t.Context(), "seal"))(t) // for its audit record, which a real payment has
		return s.routine()
	}
	before := s.routine()
	require.Empty(t, before.Findings)
	assert.Equal(t, value[int64](s, `SELECT count(*) FROM ledger_entries`), before.Checked.Entries)

	const edit = `UPDATE ledger_transactions SET effective_at = effective_at %s interval '1 day' WHERE transfer_id = $second`
	s.tamper(fmt.Sprintf(edit, "-"))
	after := pay(1, "")
	assert.Empty(t, after.Findings, "only a full verification reads old rows")
	assert.Equal(t, before.Checked.Entries+1000, after.Checked.Entries)

	s.tamper(`UPDATE jobs SET fence = fence + 1 WHERE name = 'verify_new';
		UPDATE routine_verification SET progress = replace(progress, '"number":', '"number":9')`)
	found := s.routine()
	assert.Regexp(t, `{seals ledger_transactions: one or more`, fmt.Sprint(found.Findings), "it has begun again")
	s.tamper(fmt.Sprintf(edit, "+"))
	assert.Equal(t, found.Findings, s.routine().Findings, "they stand")
	require.True(t, s.when(s.request(), done).Ok)
	assert.Empty(t, s.routine().Findings)

	// Money that was put into an idle account shows when the account next moves.
	s.tamper(`UPDATE accounts SET ledger_balance = ledger_balance + 7 WHERE id = $bob`)
	findings := fmt.Sprint(pay(2, `UPDATE transfers SET amount = 2 WHERE idempotency_key = '2 500'; UPDATE accounts SET ledger_balance = ledger_balance + 1 WHERE id = $ann`).Findings)
	assert.Regexp(t, withIDs(`entry 504 moves \+1, and takes the balance from 1100 to 1108 $bob`), findings)
	assert.Regexp(t, withIDs(`its balance is \d+, and its entries leave \d+ $ann`), findings)
	assert.Contains(t, findings, "and should move 2 KRW")
	assert.Positive(t, value[int](s, `SELECT count(*) FROM audit_events WHERE action = 'verification.find'`))
}

func TestWhatHasExpiredIsForgotten(t *testing.T) {
	s := copied(t)
	s.tamper(`
		DELETE FROM sessions;
		INSERT INTO sessions SELECT lpad(n::text, 32, '0')::uuid, (SELECT id FROM devices ORDER BY id LIMIT 1), now() - interval '1 hour' * (500 - n) + interval '1 minute' FROM generate_series(1, 500) n;
		INSERT INTO console_sessions SELECT int4send(n), (SELECT id FROM operators LIMIT 1), now() + interval '1 hour' * n, '' FROM unnest('{-1,1}'::int[]) n;
		INSERT INTO verifications (id, started_at, finished_at, findings)
			SELECT lpad(n::text, 32, '0')::uuid, '2020-01-01', '2020-01-01', CASE n WHEN 1 THEN '[{}]' ELSE '[]' END::json FROM generate_series(1, 4) n;
		UPDATE jobs SET due_at = now() WHERE name = 'forget_expired'`)
	s.served()
	s.await(`SELECT count(*) = 25 FROM sessions`)
	assert.True(t, value[bool](s, `SELECT expires_at + interval '1 hour' = (SELECT min(expires_at) FROM sessions) FROM last_sessions`))
	assert.Equal(t, 1, value[int](s, `SELECT count(*) FROM console_sessions WHERE length(id) = 4`))
	assert.Equal(t, []string{"1", "4"}, value[[]string](s, `SELECT array_agg(right(id::text, 1) ORDER BY id) FROM verifications`))
}
