package verify_test

import (
	"context"
	"crypto/rand"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

// traffic sends transfers of every shape until the test ends, and returns the senders.
func (s scene) traffic() []*drive.Customer {
	customers := s.NewCustomers(sandboxclient.NewCustomers{Balance: 1_000_000, Count: new(3)})
	ctx, stop := context.WithCancel(context.Background())
	var senders sync.WaitGroup
	s.t.Cleanup(func() { stop(); senders.Wait() })
	for i, from := range customers {
		to := customers[(i+1)%len(customers)].Destination()
		senders.Go(func() {
			for n := 0; ctx.Err() == nil; n++ {
				request := from.Request(to, 1)
				switch n % 8 {
				case 1:
					request.ExecuteAt = new(time.Now().Add(300 * time.Millisecond))
				case 3: // settled
					request.Destination = writeclient.Destination{BankCode: "088", AccountNumber: "1109999"}
				case 5: // rejected
					request.Destination = writeclient.Destination{BankCode: "088", AccountNumber: "1100001"}
				case 7: // returned
					request.Destination = writeclient.Destination{BankCode: "088", AccountNumber: "1100006"}
				}
				_, _ = from.TrySend(rand.Text(), request) // the end of the test cuts one short
			}
		})
	}
	return customers
}

func TestLiveTrafficCausesNoFinding(t *testing.T) {
	testbed.Slow(t)
	s := live(t)
	s.traffic()
	var before opsclient.Verification
	for range 3 {
		verification := s.request()
		drive.Must(s.Ops(drive.Maker).RunJobWithResponse(t.Context(), "seal"))(t)
		s.isSound()
		v := s.when(verification, done)
		require.True(t, v.Ok, v.Findings)
		assert.Equal(t, []opsclient.Finding{}, v.Findings)
		assert.Greater(t, v.Checked.Entries, before.Checked.Entries, "no money moved meanwhile")
		assert.Positive(t, v.Checked.CheckpointCopies)
		assert.NotNil(t, v.SealedAt)
		before = v
		assert.Empty(t, s.routine().Findings)
	}
}

func TestAVerificationOutlivesItsWorker(t *testing.T) {
	testbed.Slow(t)
	s := copied(t)
	s.tamper(`
		INSERT INTO audit_records SELECT object_id, gen_random_uuid(), occurred_at, pg_current_xact_id(), actor_type, actor_token, action, object_type,
			decision, reason_code, correlation_id, details, integrity_hash FROM audit_events, generate_series(1, 2100) WHERE object_id = $first;
		UPDATE accounts SET reserved_amount = 0 WHERE id = $ann;
		-- Whoever reads this transfer waits until the gate is empty.
		CREATE TABLE gate AS SELECT;
		CREATE FUNCTION pass() RETURNS boolean LANGUAGE plpgsql SECURITY DEFINER AS
			'BEGIN WHILE EXISTS (SELECT FROM gate) LOOP PERFORM pg_sleep(0.05); END LOOP; RETURN true; END';
		ALTER TABLE transfers ENABLE ROW LEVEL SECURITY;
		CREATE POLICY gated ON transfers USING (id <> $second OR pass())`)
	first, worker := s.served()
	verification := first.request()
	halfWay := first.when(verification, func(v opsclient.Verification) bool { return v.FindingCount == 2100 })
	assert.Equal(t, opsclient.VerificationStatusRunning, halfWay.Status)
	assert.False(t, halfWay.Ok)
	s.await(`SELECT count(*) > 0 FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep'`)

	waiting := first.request()
	assert.NotEqual(t, verification, waiting)
	assert.Equal(t, waiting, first.request(), "only one waits")
	worker.Kill()
	s.tamper(`DELETE FROM gate; UPDATE verifications SET progress = '{"pass": 15}' WHERE started_at IS NULL`)

	second, _ := s.served()
	v := second.when(verification, done)
	assert.False(t, v.Ok)
	assert.EqualValues(t, 2101, v.FindingCount)
	assert.Equal(t, halfWay.Checked.AuditEvents, v.Checked.AuditEvents, "it went on from where it was")
	require.Len(t, v.Findings, 51, "one check's findings are capped, and hide no other's")
	assert.Equal(t, opsclient.Finding{Check: "holds", Object: past.names["ann"], Detail: "it holds 0, and its open transfers and holds come to 400"}, v.Findings[50])

	assert.EqualValues(t, 2101, second.when(waiting, done).FindingCount, "progress that no worker signed is not believed")
	listed := drive.Must(second.Ops(drive.Support).ListVerificationsWithResponse(t.Context(), nil))(t).JSON200.Items
	require.Len(t, listed, 2)
	assert.Equal(t, []string{waiting, verification}, []string{listed[0].VerificationID, listed[1].VerificationID})
	assert.EqualValues(t, 2101, listed[0].FindingCount)
	assert.Nil(t, listed[0].Findings)

	ops, ctx := second.Ops(drive.Maker), t.Context()
	assert.Equal(t, "403 forbidden", drive.Result(second.Ops(drive.Support).RequestVerificationWithResponse(ctx)))
	assert.Equal(t, "404 not_found", drive.Result(ops.GetVerificationWithResponse(ctx, "vrf_nothing")))
	require.Equal(t, "200", drive.Result(ops.DisableJobWithResponse(ctx, "verify")))
	assert.Equal(t, "409 job_disabled", drive.Result(ops.RequestVerificationWithResponse(ctx)))
	assert.Equal(t, map[string]int{"requested": 5, "allowed": 3, "declined": 2}, value[map[string]int](s, `
		SELECT json_object_agg(decision, count) FROM (SELECT decision, count(*) FROM audit_events WHERE action = 'verification.request' GROUP BY 1) d`))
}
