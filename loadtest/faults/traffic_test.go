package faults

import (
	"context"
	"crypto/rand"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/wonjang/wonjang/contracts/client/readclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

// pace keeps the traffic light enough to share a machine with other tests.
const pace = 40 * time.Millisecond

// payment is one idempotency key, sent until it was answered 201.
type payment struct {
	transfer            string
	from                string
	sourceVersion       int64
	begun, acknowledged time.Time
	replayed            bool
}

// traffic sends and reads as apps do, and keeps every answer.
type traffic struct {
	t       *testing.T
	stop    chan struct{}
	running sync.WaitGroup

	mu       sync.Mutex
	payments []payment
	readings []reading
}

func (f *traffic) repeat(every time.Duration, step func()) {
	f.running.Go(func() {
		for {
			select {
			case <-f.stop:
				return
			case <-f.t.Context().Done():
				return
			case <-time.After(every):
				step()
			}
		}
	})
}

// finish waits until every payment that was begun has its answer.
func (f *traffic) finish() {
	close(f.stop)
	f.running.Wait()
}

// pay sends one key again and again, until the bank says that it is posted.
func (f *traffic) pay(from, to *drive.Customer) {
	ctx, cancel := context.WithTimeout(f.t.Context(), 3*time.Minute)
	defer cancel()
	key, begun := rand.Text(), time.Now()
	for ctx.Err() == nil {
		reply, err := from.TrySend(key, from.Request(to.Destination(), 100))
		if err != nil || reply.StatusCode() == http.StatusServiceUnavailable {
			time.Sleep(pace)
			continue
		}
		if reply.JSON201 == nil {
			f.t.Errorf("a transfer was answered %s", reply.Body)
			return
		}
		f.mu.Lock()
		defer f.mu.Unlock()
		f.payments = append(f.payments, payment{
			transfer: reply.JSON201.TransferID, from: from.AccountID, sourceVersion: reply.JSON201.SourceVersion,
			begun: begun, acknowledged: time.Now(), replayed: strings.EqualFold(reply.HTTPResponse.Header.Get("Idempotent-Replayed"), "true"),
		})
		return
	}
	if f.t.Context().Err() == nil {
		f.t.Error("a transfer was never answered")
	}
}

func (f *traffic) read(c *drive.Customer, minVersion int64) reading {
	r := reading{account: c.AccountID, minVersion: minVersion, asked: time.Now()}
	reply, err := c.Read().GetBalanceWithResponse(f.t.Context(), c.AccountID, &readclient.GetBalanceParams{MinVersion: &minVersion})
	r.answered = time.Now()
	if err != nil {
		r.outcome = err.Error()
	} else {
		r.outcome, r.served = drive.Outcome(reply), reply.JSON200
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.readings = append(f.readings, r)
	return r
}

// versionOf returns the source_version of the last payment from an account.
func (f *traffic) versionOf(account string) int64 {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, p := range slices.Backward(f.payments) {
		if p.from == account {
			return p.sourceVersion
		}
	}
	return 0
}

func (f *traffic) paymentsSince(since time.Time) []payment {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(f.payments), func(p payment) bool { return p.begun.Before(since) })
}

func (f *traffic) readingsSince(since time.Time) []reading {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(f.readings), func(r reading) bool { return r.asked.Before(since) })
}
