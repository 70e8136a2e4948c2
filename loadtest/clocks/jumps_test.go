package clocks

import (
	"context"
	"crypto/rand"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

const jump = 9 * time.Hour

func TestClocksJump(t *testing.T) {
	w := newWorld(t)
	for _, scenario := range []struct {
		name string
		play func(*scene)
	}{
		{"PostgreSQL ahead", func(s *scene) { s.postgresJumps(jump); s.redisGoesStale() }},
		{"PostgreSQL behind", func(s *scene) { s.postgresJumps(-jump) }},
		{"PostgreSQL past midnight before any watch has seen it", (*scene).postgresJumpsUnseen},
		{"PostgreSQL a little off", (*scene).postgresIsALittleOff},
		{"the services alone", (*scene).servicesJump},
		{"all together", (*scene).allJump},
		{"all together and for good", (*scene).allAreSetForGood}, // last, since it leaves times in the future
	} {
		if !t.Run(scenario.name, func(t *testing.T) { scenario.play(w.newScene(t)) }) {
			return
		}
	}
}

func (s *scene) postgresJumps(by time.Duration) {
	key := rand.Text()
	s.setClocks(by, 0)
	s.refusesAll(key)
	s.awaitAlarm("database")
	s.awaitNoBalance()
	refusal, err := s.run("accept-clock")
	require.Error(s.t, err)
	assert.Contains(s.t, refusal, "set the one that is wrong first")

	s.setClocks(0, 0)
	s.awaitPaid(key)
	assert.EqualValues(s.t, 1000, s.payee.Account().LedgerBalance)
	s.showsNoTrace()
}

// With the watches locked out, only the check in each transaction is left.
func (s *scene) postgresJumpsUnseen() {
	blindfold := drive.Must(s.Ledger().Begin(s.t.Context()))(s.t)
	drive.Must(blindfold.Exec(s.t.Context(), `LOCK ledger_clock`))(s.t)
	s.setClocks(48*time.Hour, 0)
	s.exec(`UPDATE jobs SET due_at = $1`, time.Now())
	s.refusesAll(rand.Text())
	s.awaitNoBalance()
	s.setClocks(0, 0)
	require.NoError(s.t, blindfold.Rollback(s.t.Context()))
	s.showsNoTrace()
}

// So it is after a fail-over. A pause is no jump either.
func (s *scene) postgresIsALittleOff() {
	before := s.wrongReadings(s.t, "database")
	s.WriteService.Pause()
	s.setClocks(1500*time.Millisecond, 0)
	time.Sleep(2500 * time.Millisecond) // longer than the tolerance
	s.WriteService.Resume()
	s.awaitPaid(rand.Text())
	s.awaitFromRedis(s.payer)

	// Nor does a step back put a payment before a time that has been answered for.
	at := time.Now().Add(1400 * time.Millisecond)
	said := s.payee.BalanceAt(at)
	s.setClocks(0, 0)
	s.awaitPaid(rand.Text())
	assert.Equal(s.t, said, s.payee.BalanceAt(at))
	s.showsNoTrace()
	assert.Equal(s.t, before, s.wrongReadings(s.t, "database"))
}

func (s *scene) servicesJump() {
	for _, by := range []time.Duration{jump, -jump} {
		s.setClocks(0, by)
		s.awaitAlarm("own")
		assert.Equal(s.t, "201", s.pay(rand.Text()), "with a token from before")
		session := drive.Must(s.payer.Device().SignIn(s.t.Context(), s.payer.Write()))(s.t)
		assert.WithinDuration(s.t, time.Now().Add(15*time.Minute), session.ExpiresAt, 5*time.Minute)
		s.awaitFromRedis(s.payer.WithToken(session.Token))
		assert.Equal(s.t, "200", drive.Result(s.Ops(drive.Maker).RunJobWithResponse(s.t.Context(), "seal")))
	}
	address, ready := s.startsElsewhere(time.Minute)
	require.True(s.t, ready, "it takes the word of the one that is running")
	s.payer.WritingTo(address).Pay(s.payee, 1)
	s.setClocks(0, 0)
	s.showsNoTrace()
}

// So it is on one machine. No restart gets round it, there or on another.
func (s *scene) allJump() {
	s.setClocks(jump, jump)
	s.awaitTrue(`SELECT disputed FROM ledger_clock`)
	s.WriteService.Kill()
	require.NoError(s.t, s.WriteService.Start(s.t.Context()))
	address, ready := s.startsElsewhere(2 * time.Second)
	assert.False(s.t, ready)
	s.refusesAll(rand.Text())

	s.setClocks(0, 0)
	s.payer = s.payer.WritingTo(address)
	s.showsNoTrace()
}

// The sandbox accepts a time that is wrong, and later an operator accepts the true one.
// That leaves times in the future all over the ledger.
func (s *scene) allAreSetForGood() {
	const ahead = 7 * time.Hour // and so short of the finality window
	signIn := func() {
		drive.Eventually(s.t, func(c *assert.CollectT) {
			session, err := s.payer.Device().SignIn(s.t.Context(), s.payer.Write())
			require.NoError(c, err)
			s.payer = s.payer.WithToken(session.Token)
		})
	}
	following, stop := context.WithCancel(s.t.Context())
	var sandbox sync.WaitGroup
	sandbox.Go(func() { s.FollowClock(following) })
	s.setClocks(ahead, ahead)
	s.awaitTrue(`SELECT EXISTS (SELECT FROM audit_events WHERE action = 'clock.accept')`)
	signIn()
	stop()
	sandbox.Wait()
	s.awaitPaid(rand.Text())
	s.awaitStatus(s.delayed, "POSTED")
	s.awaitTrue(`SELECT bool_and(due_at > now() - interval '1 hour') FROM (SELECT due_at FROM jobs UNION ALL SELECT due_at FROM agenda) d`)

	s.setClocks(0, 0)
	s.awaitTrue(`SELECT disputed FROM ledger_clock`)
	s.refusesAll(rand.Text())
	output, err := s.run("accept-clock")
	require.NoError(s.t, err, output)
	signIn()
	s.awaitTrue(`SELECT bool_and(due_at < now() + interval '2 hours') FROM (SELECT due_at FROM jobs UNION ALL SELECT due_at FROM agenda) d`)

	// The payer's entries must stay in order, but their time goes no further.
	stranger := s.NewCustomer(0)
	paid := s.payer.Pay(stranger, 1)
	assert.WithinDuration(s.t, time.Now(), paid.CreatedAt, time.Minute)
	history := drive.Must(stranger.Read().ListTransactionsWithResponse(s.t.Context(), stranger.AccountID, nil))(s.t)
	require.NotNil(s.t, history.JSON200, "%s", history.Body)
	assert.WithinDuration(s.t, time.Now(), history.JSON200.Items[0].PostedAt, time.Minute)
	seen := drive.Must(s.Ops(drive.Maker).GetTransferWithResponse(s.t.Context(), paid.TransferID))(s.t)
	require.NotNil(s.t, seen.JSON200, "%s", seen.Body)
	require.Len(s.t, seen.JSON200.Entries, 2)
	assert.WithinDuration(s.t, time.Now().Add(ahead), seen.JSON200.Entries[0].PostedAt, 10*time.Minute, "the debit")
	// The past goes by the transaction's time, so it has that debit and none of what is dated in the future.
	assert.Equal(s.t, []int64{1_000_000, 999_999}, []int64{s.payer.BalanceAt(paid.CreatedAt.Add(-time.Microsecond)), s.payer.BalanceAt(paid.CreatedAt)})
	s.CheckPast()

	s.awaitFromRedis(s.payer)
	s.redisGoesStale()
	s.CheckBooks()
	output, err = s.run("verify")
	assert.NoError(s.t, err, output)
}
