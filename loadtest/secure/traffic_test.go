package secure_test

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	mathrand "math/rand/v2"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client"
	"github.com/wonjang/wonjang/contracts/client/readclient"
	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
	"github.com/wonjang/wonjang/shared/wait"
)

// balancer sends each request for the host "write" or "read" to either site. So a challenge
// or a token that one site gave is as likely to come back at the other.
type balancer struct {
	web   *http.Client
	sites []map[string]string
}

func (b balancer) Do(request *http.Request) (*http.Response, error) {
	site, err := url.Parse(b.sites[mathrand.IntN(len(b.sites))][request.URL.Host])
	if err != nil {
		return nil, err
	}
	request.URL.Scheme, request.URL.Host = site.Scheme, site.Host
	return b.web.Do(request)
}

// traffic signs in, pays, is paid and reads. It never tries anything twice, and any failure fails the test.
type traffic struct {
	sites
	customers []*drive.Customer
	rounds    atomic.Int64
	stop      func()

	inRound     sync.RWMutex
	firstTokens bool // the tokens from before the rotation are still used too
}

func (s sites) startTraffic() *traffic {
	const funds = 1_000_000_000
	f := &traffic{sites: s, firstTokens: true}
	f.customers = s.NewCustomers(sandboxclient.NewCustomers{Balance: funds, DailyLimit: new(int64(funds)), Count: new(4)})
	going, stop := context.WithCancel(s.t.Context())
	var running sync.WaitGroup
	f.stop = func() { stop(); running.Wait() }
	s.t.Cleanup(f.stop)
	for i, customer := range f.customers {
		device, payee := customer.Device(), f.customers[(i+1)%len(f.customers)]
		running.Go(func() {
			for wait.For(going, 750*time.Millisecond) { // a device may have only 256 sessions
				if err := f.round(s.t.Context(), device, customer, payee); s.t.Context().Err() == nil {
					assert.NoError(s.t, err)
				}
				f.rounds.Add(1)
			}
		})
	}
	f.awaitMore()
	return f
}

func (f *traffic) round(ctx context.Context, device client.Device, customer, payee *drive.Customer) error {
	f.inRound.RLock()
	defer f.inRound.RUnlock()
	writes := &writeclient.ClientWithResponses{ClientInterface: &writeclient.Client{Server: "http://write", Client: f.front}}
	reads := &readclient.ClientWithResponses{ClientInterface: &readclient.Client{Server: "http://read", Client: f.front}}
	session, failures := device.SignIn(ctx, writes)
	expect := func(what, outcome string) {
		if !strings.HasPrefix(outcome, "20") {
			failures = errors.Join(failures, fmt.Errorf("%s: %s", what, outcome))
		}
	}
	tokens := []string{session.Token}
	if f.firstTokens {
		tokens = append(tokens, customer.Token)
	}
	for _, token := range tokens {
		for _, to := range []writeclient.Destination{payee.Destination(), {BankCode: "088", AccountNumber: "1109999"}} {
			expect("a transfer", drive.Result(writes.CreateTransferWithResponse(ctx,
				&writeclient.CreateTransferParams{IdempotencyKey: rand.Text()}, customer.Request(to, 100), client.Bearer(token))))
			expect("a read", drive.Result(reads.GetBalanceWithResponse(ctx, customer.AccountID, nil, client.Bearer(token))))
		}
	}
	_, err := f.SendCredit(ctx, sandboxclient.NetworkCredit{AccountNumber: customer.AccountNumber, Amount: 7, Reference: rand.Text()})
	return errors.Join(failures, err)
}

func (f *traffic) awaitMore() {
	f.t.Helper()
	wanted := f.rounds.Load() + 2*int64(len(f.customers))
	drive.Eventually(f.t, func(c *assert.CollectT) { assert.GreaterOrEqual(c, f.rounds.Load(), wanted) })
	require.False(f.t, f.t.Failed())
}

func (f *traffic) dropFirstTokens() {
	f.inRound.Lock()
	defer f.inRound.Unlock()
	f.firstTokens = false
}

// finish checks that every payment was posted at its first try, and every message in either direction was accepted.
func (f *traffic) finish() {
	f.stop()
	t := f.t
	f.await(`SELECT bool_and(status = 'POSTED') FROM transfers WHERE execute_at IS NULL`)
	assert.Equal(t, []int{0}, drive.Column[int](f.Bank, `SELECT count(*) FROM transfers WHERE steps::text LIKE '%UNKNOWN%'`))
	assert.Equal(t, []int64{f.rounds.Load()}, drive.Column[int64](f.Bank, `SELECT count(*) FROM transfers WHERE amount = 7`))
	assert.NotRegexp(t, `status="401"`, drive.Metrics(t, f.Addresses.WriteMetrics))
	inbox := f.Inbox.Read("", "")
	assert.NotEmpty(t, inbox.Items)
	assert.Zero(t, inbox.BadSignatures)
	f.CheckBooks()
	t.Logf("%d rounds of traffic", f.rounds.Load())
}
