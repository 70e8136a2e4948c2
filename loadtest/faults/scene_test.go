// Package faults breaks a whole bank of real processes while transfers flow, and
// holds every balance that it serves to the ledger.
package faults

import (
	"context"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/readclient"
	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/contracts/events"
	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
	"github.com/wonjang/wonjang/shared/id"
)

func TestMain(m *testing.M) { testbed.Main(m) }

const (
	fromProjection = readclient.BalanceSourceProjection
	fromLedger     = readclient.BalanceSourceLedger
)

// scene is one scenario's accounts and traffic.
//
// A busy account hides a lost event, since its next one repairs it, and so does
// a read of the ledger, which is written back. So each partition also has an
// account that is paid during the fault, and not read again until it is over.
type scene struct {
	drive.Bank
	*traffic
	t          *testing.T
	partitions int

	busy      []*drive.Customer // paid or paying, and read, all the time
	idle      []*drive.Customer // one a partition; never paid
	witnesses []*drive.Customer // one a partition
	sponsor   *drive.Customer   // pays the witnesses
}

// play runs scenarios one after another on a bank of their own. Each mends what
// it breaks, and is followed by the same checks.
func play(t *testing.T, scenarios ...func(*scene)) {
	t.Helper()
	playOn(t, testbed.NewBank(t), scenarios...)
}

func playOn(t *testing.T, bank *sandbox.Bank, scenarios ...func(*scene)) {
	t.Helper()
	for _, scenario := range scenarios {
		name := strings.TrimSuffix(runtime.FuncForPC(reflect.ValueOf(scenario).Pointer()).Name(), "-fm") // as a method's ends
		t.Run(name[strings.LastIndex(name, ".")+1:], func(t *testing.T) {
			s := newScene(t, bank)
			s.awaitProjection()
			scenario(s)
			s.awaitProjection()
			s.awaitPayments()
			s.finish()
			s.awaitEmptyOutbox()
			s.audit()
		})
	}
}

func newScene(t *testing.T, bank *sandbox.Bank) *scene {
	t.Helper()
	s := &scene{Bank: drive.On(t, bank), t: t, traffic: &traffic{t: t, stop: make(chan struct{})}}
	t.Cleanup(func() { // so that one failure does not spoil the next scenario
		s.running.Wait()
		for _, part := range []*sandbox.Part{s.Postgres.Part, s.Redis, s.Broker, s.WriteService, s.ReadService} {
			assert.NoError(t, part.Start(context.Background()))
		}
	})
	require.NoError(t, s.Ledger().QueryRow(t.Context(), `SELECT partitions FROM ledger_state`).Scan(&s.partitions))
	s.sponsor = s.newPayers(1)[0]
	s.idle, s.witnesses = s.accountInEachPartition(), s.accountInEachPartition()
	s.payWitnesses()
	s.busy = s.startPaying(2, pace, s.Addresses.Write)
	for _, c := range s.busy {
		s.repeat(pace, func() { s.read(c, 0) })
	}
	s.repeat(5*pace, func() { s.read(s.busy[0], s.versionOf(s.busy[0].AccountID)) })
	return s
}

func (s *scene) newPayers(count int) []*drive.Customer {
	return s.NewCustomers(sandboxclient.NewCustomers{Count: &count, Balance: 1_000_000_000, DailyLimit: new(int64(1_000_000_000))})
}

// startPaying returns new payers and their payees.
func (s *scene) startPaying(payers int, every time.Duration, writeService string) (accounts []*drive.Customer) {
	for _, payer := range s.newPayers(payers) {
		payee := s.sponsor.WithNewAccount("KRW", 0)
		s.repeat(every, func() { s.pay(payer.WritingTo(writeService), payee) })
		accounts = append(accounts, payer, payee)
	}
	return accounts
}

func (s *scene) accountInEachPartition() []*drive.Customer {
	accounts := make([]*drive.Customer, s.partitions)
	for slices.Contains(accounts, nil) {
		opened := s.sponsor.WithNewAccount("KRW", 0)
		accounts[events.Partition(opened.AccountID, s.partitions)] = opened
	}
	return accounts
}

func (s *scene) payWitnesses() {
	for _, witness := range s.witnesses {
		s.pay(s.sponsor, witness)
	}
}

func (s *scene) start(part *sandbox.Part) {
	s.t.Helper()
	require.NoError(s.t, part.Start(s.t.Context()))
}

// addService starts another instance, which lasts as long as the scene.
func (s *scene) addService(program string, flags ...string) *sandbox.Part {
	s.t.Helper()
	added := drive.Must(s.AddService(s.t.Context(), program, flags...))(s.t)
	s.t.Cleanup(added.Stop)
	return added
}

// awaitProjection waits until every partition has a watermark from now on, and
// then until the projection serves the witnesses and the busy accounts.
func (s *scene) awaitProjection() {
	s.t.Helper()
	s.awaitWatermarks(s.idle)
	s.awaitWatermarks(s.witnesses)
	s.awaitReads(fromProjection)
}

// awaitWatermarks takes accounts that nobody else pays or reads. For those, only
// a watermark can move as_of past the last read of the ledger.
func (s *scene) awaitWatermarks(accounts []*drive.Customer) {
	s.t.Helper()
	now, since := time.Now(), map[*drive.Customer]time.Time{}
	for _, c := range accounts {
		since[c] = now
	}
	drive.Eventually(s.t, func(collect *assert.CollectT) {
		for c := range since {
			switch r := s.read(c, 0); {
			case !r.from(fromProjection):
				since[c] = r.answered
			case r.served.AsOf.After(since[c]):
				delete(since, c)
			}
		}
		assert.Zero(collect, len(since), "accounts that no new watermark speaks for") //nolint:testifylint // Empty would print their tokens
	})
}

// awaitReads waits until each busy account has been served from a source, and not as stale.
func (s *scene) awaitReads(source readclient.BalanceSource) {
	s.t.Helper()
	since := time.Now()
	drive.Eventually(s.t, func(collect *assert.CollectT) {
		readings := s.readingsSince(since)
		for _, c := range s.busy {
			assert.True(collect, slices.ContainsFunc(readings, func(r reading) bool { return r.account == c.AccountID && r.from(source) }),
				"%s is not served from the %s", c.AccountID, source)
		}
	})
}

// awaitPayments waits until some more transfers have been sent and posted.
func (s *scene) awaitPayments() {
	s.t.Helper()
	since := time.Now()
	drive.Eventually(s.t, func(c *assert.CollectT) { assert.GreaterOrEqual(c, len(s.paymentsSince(since)), 4) })
}

// awaitReadsPastTheBound returns readings that were asked for once all that
// Redis had at a time was too old to serve.
func (s *scene) awaitReadsPastTheBound(of time.Time) (readings []reading) {
	s.t.Helper()
	drive.Eventually(s.t, func(c *assert.CollectT) {
		readings = s.readingsSince(of.Add(bound + time.Millisecond))
		assert.GreaterOrEqual(c, len(readings), 2*len(s.busy))
	})
	return readings
}

// awaitEmptyOutbox waits until the rows that are in the outbox now have gone.
func (s *scene) awaitEmptyOutbox() {
	s.t.Helper()
	ledger := s.Ledger()
	var last int64
	require.NoError(s.t, ledger.QueryRow(s.t.Context(), `SELECT coalesce(max(id), 0) FROM outbox_events`).Scan(&last))
	s.awaitTrue(ledger, `SELECT NOT EXISTS (SELECT FROM outbox_events WHERE id <= $1)`, last)
}

func (s *scene) awaitTrue(ledger *pgx.Conn, query string, args ...any) {
	s.t.Helper()
	drive.Eventually(s.t, func(c *assert.CollectT) {
		var holds bool
		require.NoError(c, ledger.QueryRow(s.t.Context(), query, args...).Scan(&holds))
		assert.True(c, holds, query)
	})
}

// audit holds all that the scene was told to the ledger.
func (s *scene) audit() {
	s.t.Helper()
	s.CheckBooks()
	acknowledged, paid := map[string]time.Time{}, map[string]int{}
	for _, p := range s.payments {
		acknowledged[p.transfer] = p.acknowledged
		paid[p.from]++
	}
	assert.Len(s.t, acknowledged, len(s.payments), "two keys were given one transfer")

	ledger, states := s.Ledger(), map[string][]state{}
	for payer, keys := range paid {
		debits := s.statesOf(ledger, payer, acknowledged)[2:] // after its opening and its funding
		assert.Len(s.t, debits, keys, "each key moves money once")
		assert.False(s.t, slices.ContainsFunc(debits, func(d state) bool { return d.acknowledged.IsZero() }), "money moved that nobody was told of")
	}
	outcomes, lies := map[string]int{}, 0
	for _, r := range s.readings {
		if states[r.account] == nil {
			states[r.account] = s.statesOf(ledger, r.account, acknowledged)
		}
		if err := judge(r, states[r.account]); err != nil {
			if lies++; lies <= 5 {
				s.t.Errorf("%s at %s: %v: %+v", r.account, r.asked.Format(time.StampMicro), err, r.served)
			}
		}
		switch {
		case r.served == nil:
			outcomes[r.outcome]++
		case r.served.Stale:
			outcomes["stale"]++
		default:
			outcomes[string(r.served.Source)]++
		}
	}
	s.t.Logf("%d transfers; readings %v, of which %d were wrong", len(s.payments), outcomes, lies)
}

func (s *scene) statesOf(ledger *pgx.Conn, account string, acknowledged map[string]time.Time) []state {
	s.t.Helper()
	rows, _ := ledger.Query(s.t.Context(), `
		SELECT e.balance_after, e.posted_at, x.transfer_id
		FROM ledger_entries e JOIN ledger_transactions x ON x.id = e.transaction_id
		WHERE e.account_id = $1 ORDER BY e.sequence_no`, uuid.UUID(drive.Must(id.Parse[id.Account](account))(s.t)))
	return drive.Must(pgx.AppendRows([]state{{}}, rows, func(row pgx.CollectableRow) (after state, err error) {
		var transfer id.Transfer
		err = row.Scan(&after.balance, &after.posted, &transfer)
		after.acknowledged = acknowledged[transfer.String()]
		return after, err
	}))(s.t)
}
