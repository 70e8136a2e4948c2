//go:build long

package recovery

import (
	"crypto/rand"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

const (
	payers = 32
	pace   = 25 * time.Millisecond
)

// payment is one idempotency key, and the transfer that the bank answered it with.
type payment struct {
	from     *drive.Customer
	key      string
	request  writeclient.TransferRequest
	transfer writeclient.Transfer
}

// traffic sends and reads as apps do. One payer in eight pays another bank.
type traffic struct {
	scene
	customers []*drive.Customer
	stop      chan struct{}
	running   sync.WaitGroup

	mu       sync.Mutex
	payments []payment
	setbacks map[string]int // whatever was not an answer: refusals, and broken connections
}

// startTraffic asks route which instances a customer's next request goes to.
func (s scene) startTraffic(route func(*drive.Customer) *drive.Customer) *traffic {
	return s.startTrafficAt(pace, route)
}

// startTrafficAt has each customer rest for a time between payments.
func (s scene) startTrafficAt(rest time.Duration, route func(*drive.Customer) *drive.Customer) *traffic {
	const funds = 1_000_000_000
	f := &traffic{scene: s, stop: make(chan struct{}), setbacks: map[string]int{}}
	f.customers = s.NewCustomers(sandboxclient.NewCustomers{Balance: funds, DailyLimit: new(int64(funds)), Count: new(payers)})
	for i, from := range f.customers {
		to := f.customers[(i+1)%payers].Destination()
		if i%8 == 0 {
			to = atWorkingBank
		}
		f.running.Go(func() {
			for f.goesOn(rest) {
				f.pay(payment{from: from, key: rand.Text(), request: from.Request(to, 100)}, route)
				if outcome := s.readBalance(route(from)); outcome != "200" {
					f.note(outcome)
				}
			}
		})
	}
	s.t.Cleanup(f.running.Wait)
	return f
}

func directly(c *drive.Customer) *drive.Customer { return c }

func (f *traffic) goesOn(rest time.Duration) bool {
	select {
	case <-f.stop:
	case <-f.t.Context().Done():
	case <-time.After(rest):
		return true
	}
	return false
}

// pay sends one key until it is answered.
func (f *traffic) pay(p payment, route func(*drive.Customer) *drive.Customer) {
	for f.t.Context().Err() == nil {
		reply, err := route(p.from).TrySend(p.key, p.request)
		if err == nil && drive.TransferIn(reply) != nil {
			p.transfer = *drive.TransferIn(reply)
			f.mu.Lock()
			defer f.mu.Unlock()
			f.payments = append(f.payments, p)
			return
		}
		f.note(drive.Result(reply, err))
		time.Sleep(4 * pace)
	}
}

func (f *traffic) note(setback string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.setbacks[setback]++
}

func (f *traffic) answered() []payment {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.payments)
}

// awaitMore returns once some more payments have been answered.
func (f *traffic) awaitMore(more int) {
	f.t.Helper()
	wanted := len(f.answered()) + more
	drive.Eventually(f.t, func(c *assert.CollectT) { assert.GreaterOrEqual(c, len(f.answered()), wanted) })
}

// finish waits until every key that was sent has its answer, and returns the setbacks.
func (f *traffic) finish() map[string]int {
	close(f.stop)
	f.running.Wait()
	return maps.Clone(f.setbacks)
}

// notInLedger returns the payments that the ledger lacks, or has otherwise than they were answered.
func (f *traffic) notInLedger(payments []payment) (lost []payment) {
	stored := map[string]bool{}
	for _, row := range drive.Column[string](f.Bank, `SELECT idempotency_key || ' ' || status FROM transfers`) {
		stored[row] = true
	}
	for _, p := range payments {
		has := func(status string) bool { return stored[p.key+" "+status] }
		kept := has(string(p.transfer.Status)) || p.transfer.PendingReason != "" && slices.ContainsFunc([]string{"RESERVED", "UNKNOWN", "POSTED", "FAILED"}, has)
		if !kept {
			lost = append(lost, p)
		}
	}
	return lost
}

// requireReplayed sends a payment's key again.
func (f *traffic) requireReplayed(p payment) {
	f.t.Helper()
	reply := p.from.Send(p.key, p.request)
	require.NotNil(f.t, drive.TransferIn(reply), "%s", reply.Body)
	require.Equal(f.t, p.transfer.TransferID, drive.TransferIn(reply).TransferID)
	require.Equal(f.t, "true", reply.HTTPResponse.Header.Get("Idempotent-Replayed"))
}

// checkMovedOnce holds the finished traffic to the ledger and to the network's books.
func (f *traffic) checkMovedOnce() {
	f.t.Helper()
	lost := f.notInLedger(f.payments)
	require.Empty(f.t, lost)
	assert.Equal(f.t, []int{len(f.payments)}, drive.Column[int](f.Bank, `SELECT count(*) FROM transfers WHERE amount = 100`))
	f.await("0", func() string {
		return drive.Column[string](f.Bank, `SELECT count(*)::text FROM transfers WHERE status IN ('RESERVED', 'UNKNOWN')`)[0]
	})
	var settled int
	for _, p := range drive.Must(f.NetworkPayments(f.t.Context()))(f.t) {
		assert.LessOrEqual(f.t, p.TimesReceived, 1, p.TransferID)
		settled += p.TimesSettled
	}
	assert.Equal(f.t, []int{settled}, drive.Column[int](f.Bank, `SELECT count(*) FROM transfers WHERE rail = 'interbank' AND status = 'POSTED'`))
	f.CheckBooks()
}
