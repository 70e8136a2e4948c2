package recovery

import (
	"crypto/rand"
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

// A slow machine can only make these bounds easier to keep.
func TestLimitsHoldForTheWholeBankDuringARecovery(t *testing.T) {
	const perSecond, heldTransfers = 5, 15
	s, ctx := newScene(t), t.Context()
	policy := drive.Must(os.ReadFile(s.PolicyPath()))(t)
	require.NoError(t, os.WriteFile(s.PolicyPath(), append(policy, "review_expires_after: 3s\n"...), 0o600))
	instances := []string{s.Addresses.Write}
	for range 4 {
		instances = append(instances, drive.Must(s.AddService(ctx, sandbox.WriteProgram, "--roles=api"))(t).Address)
	}
	payer, payee := s.NewCustomer(100_000), s.NewCustomer(0)
	for i := range heldTransfers {
		held := payer.Request(payee.Destination(), 1)
		held.ExecuteAt = new(time.Now().Add(time.Hour))
		require.Equal(t, "202", drive.Outcome(payer.Send(fmt.Sprint("held-", i), held)))
	}
	s.setMode(opsclient.ModeChange{Mode: opsclient.ModeNameSameBank, TransfersPerSecond: perSecond})
	for _, instance := range instances { // which has then seen the mode
		s.await(notYet, func() string { return send(payer.WritingTo(instance), atWorkingBank) })
		s.await("503 overloaded", func() string {
			return drive.Outcome(payer.WritingTo(instance).Send("replayed", payer.Request(payee.Destination(), 1)))
		})
	}
	roomSince := func(began time.Time) float64 { return perSecond * (1 + time.Since(began).Seconds()) }

	watched := payer.WithToken(drive.Must(payer.Device().SignIn(ctx, payer.Write(), "remote_control"))(t).Token).WritingTo(instances[1])
	s.await("202", func() string {
		request := payer.Request(payee.Destination(), 1)
		reply := watched.Send("reviewed", request)
		if asked := reply.ApplicationProblemJSON403; asked != nil {
			reply = watched.SendSigned("reviewed", request, drive.Must(payer.Device().Sign(asked.ToSign))(t))
		}
		return drive.Outcome(reply)
	})
	reviewStatus := func() string { return drive.Column[string](s.Bank, `SELECT status FROM reviews`)[0] }

	var posted atomic.Int64
	var sending sync.WaitGroup
	began := time.Now()
	for _, instance := range instances {
		sending.Go(func() {
			for time.Since(began) < 2*time.Second {
				if drive.Result(payer.WritingTo(instance).TrySend(rand.Text(), payer.Request(payee.Destination(), 1))) == "201" {
					posted.Add(1)
				}
			}
		})
	}
	sending.Wait()
	assert.Positive(t, posted.Load())
	assert.LessOrEqual(t, float64(posted.Load()), roomSince(began), "five instances share the cap")

	began = time.Now()
	drive.Must(s.Ledger().Exec(ctx, `UPDATE transfers SET execute_at = now(), next_action_at = now() WHERE idempotency_key LIKE 'held-%'; UPDATE agenda SET due_at = now()`))(t)
	s.await("[0]", func() string {
		return fmt.Sprint(drive.Column[int](s.Bank, `SELECT count(*) FROM transfers WHERE idempotency_key LIKE 'held-%' AND status <> 'POSTED'`))
	})
	assert.LessOrEqual(t, float64(heldTransfers), roomSince(began), "held transfers obey it too")

	require.Equal(t, []bool{true}, drive.Column[bool](s.Bank, `SELECT expires_at < now() FROM reviews`))
	drive.Must(s.Ledger().Exec(ctx, `UPDATE agenda SET due_at = '2000-01-01'`))(t)
	s.await("[0]", func() string {
		return fmt.Sprint(drive.Column[int](s.Bank, `SELECT count(*) FROM agenda WHERE due_at = '2000-01-01'`))
	})
	s.setMode(opsclient.ModeChange{Mode: opsclient.ModeNameNormal, Override: true})
	s.await("expired", reviewStatus)
	assert.Equal(t, []bool{true}, drive.Column[bool](s.Bank, `SELECT decided_at >= since + interval '3 seconds' FROM reviews, operating_mode`),
		"the review had its time again once the bank was open")
}
