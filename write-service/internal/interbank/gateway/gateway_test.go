package gateway_test

import (
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/shared/keyfile"
	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
	"github.com/wonjang/wonjang/write-service/internal/domain/routing"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/interbank/connector"
	"github.com/wonjang/wonjang/write-service/internal/interbank/gateway"
	"github.com/wonjang/wonjang/write-service/internal/interbank/iso20022"
)

var secret = []byte("the route's secret")

// scene is a client, and a gateway on a socket that counts what reaches it.
type scene struct {
	*gateway.Client
	t        *testing.T
	received atomic.Int32
}

type behaviour func(w http.ResponseWriter, r *http.Request, reference string)

func setup(t *testing.T, behave behaviour, edits ...func(*routing.Network, *routing.Route)) *scene {
	t.Helper()
	s := &scene{t: t}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		assert.True(t, iso20022.Verify(secret, r.URL.Path[1:], body, r.Header.Get(iso20022.SignatureHeader)))
		s.received.Add(1)
		paid, _ := iso20022.ReadPayment(body)
		behave(w, r, paid.Reference)
	}))
	t.Cleanup(server.Close)

	institution := routing.Institution{Route: "primary", Bulkhead: routing.Bulkhead{Pool: 2, Queue: 1}}
	network := &routing.Network{
		Institutions: map[string]routing.Institution{"088": institution, "020": institution},
		Breaker:      routing.Breaker{Failures: 3, CoolDown: time.Hour},
	}
	route := routing.Route{URL: server.URL + "/", Secrets: keyfile.Fixed(keyfile.OfSecret(secret)), CallTimeout: time.Minute}
	for _, edit := range edits {
		edit(network, &route)
	}
	network.Routes = map[string]routing.Route{"primary": route}
	opened, err := iso20022.Open(network, "primary")
	require.NoError(t, err)
	s.Client = gateway.NewClient(network, connector.ByRoute{"primary": opened}, slog.New(slog.DiscardHandler))
	return s
}

func (s *scene) pay(bankCode string) rail.CallRecord {
	sent := transfer.Receive(transfer.Key{}, transfer.Request{
		Destination: transfer.Destination{BankCode: bankCode, AccountNumber: "1"}, Amount: 1, Currency: "KRW",
	}, transfer.Interbank, time.Now()).WithAttempt(1, transfer.Attempt{Route: "primary"})
	return s.Pay(s.t.Context(), sent, transfer.Party{Destination: transfer.Destination{BankCode: "097"}})
}

func summary(record rail.CallRecord) string {
	return strings.Join(strings.Fields(string(record.Outcome)+" "+record.Code+" "+string(record.FailurePoint)), " ")
}

func settle(w http.ResponseWriter, _ *http.Request, reference string) {
	_, _ = w.Write(iso20022.WriteStatus(rail.PaymentName{Reference: reference}, ""))
}

func reset(w http.ResponseWriter, _ *http.Request, _ string) {
	conn, _, _ := http.NewResponseController(w).Hijack()
	_ = conn.(*net.TCPConn).SetLinger(0)
	_ = conn.Close()
}

func hang(_ http.ResponseWriter, r *http.Request, _ string) { <-r.Context().Done() }

func impatient(_ *routing.Network, route *routing.Route) { route.CallTimeout = 2 * time.Second }

func TestEachWayOfFailingHasItsOutcomeAndItsPlace(t *testing.T) {
	t.Parallel()
	var cases sync.WaitGroup
	for _, c := range []struct {
		want   string
		behave behaviour
	}{
		{"settled", settle},
		{"rejected AC01", func(w http.ResponseWriter, _ *http.Request, reference string) {
			_, _ = w.Write(iso20022.WriteStatus(rail.PaymentName{Reference: reference}, rail.NoSuchAccount))
		}},
		{"unknown timeout their_processing", hang},
		{"unknown timeout network", func(w http.ResponseWriter, r *http.Request, _ string) {
			_ = http.NewResponseController(w).Flush()
			hang(w, r, "")
		}},
		{"unknown reset network", reset},
		{"unknown bad_status their_processing", func(w http.ResponseWriter, r *http.Request, reference string) {
			w.WriteHeader(http.StatusInternalServerError)
			settle(w, r, reference)
		}},
		{"unknown bad_status their_processing", func(w http.ResponseWriter, r *http.Request, _ string) {
			http.Redirect(w, r, "/payments", http.StatusTemporaryRedirect)
		}},
		{"unknown unreadable their_processing", func(w http.ResponseWriter, r *http.Request, _ string) { settle(w, r, "another") }},
		{"unknown unreadable their_processing", func(w http.ResponseWriter, r *http.Request, _ string) {
			for r.Context().Err() == nil { // an answer with no end
				_, _ = io.WriteString(w, strings.Repeat("<a>", 1000))
			}
		}},
	} {
		s := setup(t, c.behave, func(n *routing.Network, route *routing.Route) {
			if strings.Contains(c.want, "timeout") {
				impatient(n, route)
			}
		})
		cases.Go(func() {
			assert.Equal(t, c.want, summary(s.pay("088")))
			assert.EqualValues(t, 1, s.received.Load(), c.want)
		})
	}
	cases.Wait()
}

func TestOnlyACallWithNoConnectionWasNeverSent(t *testing.T) {
	t.Parallel()
	nobody := "http://" + testbed.FreeAddress(t)
	s := setup(t, settle, func(_ *routing.Network, route *routing.Route) {
		route.InstitutionURLs = map[string]string{"020": nobody}
	})

	refused, answered := s.pay("020"), s.pay("088")

	assert.Equal(t, "not_sent no_connection connection", summary(refused))
	assert.Equal(t, nobody+"/payments", refused.Endpoint)
	assert.Zero(t, refused.ConnectedAt)
	assert.Equal(t, http.StatusOK, answered.HTTPStatus)
	assert.Greater(t, answered.RequestBytes, 500)
	assert.WithinRange(t, answered.ConnectedAt, answered.StartedAt, answered.FirstByteAt)
	assert.WithinRange(t, answered.FirstByteAt, answered.ConnectedAt, answered.DoneAt)
}

func TestAPaymentIsNotResentWhenAReusedConnectionDies(t *testing.T) {
	t.Parallel()
	var calls atomic.Int32
	s := setup(t, func(w http.ResponseWriter, r *http.Request, reference string) {
		[]behaviour{reset, settle}[calls.Add(1)%2](w, r, reference)
	})

	assert.Equal(t, "settled", summary(s.pay("088")))
	assert.Equal(t, "unknown reset network", summary(s.pay("088")))
	assert.EqualValues(t, 2, s.received.Load())
}

func TestAFullBulkheadRefusesForOneBankAlone(t *testing.T) {
	t.Parallel()
	release := make(chan struct{})
	var calls atomic.Int32
	s := setup(t, func(w http.ResponseWriter, r *http.Request, reference string) {
		if calls.Add(1) <= 2 {
			<-release
		}
		settle(w, r, reference)
	})
	results := make(chan string, 4)
	for range 4 { // two in the pool, one in the queue, and one too many
		go func() { results <- summary(s.pay("088")) }()
	}

	assert.Equal(t, "not_sent queue_full connection", <-results)
	require.Eventually(t, func() bool { return calls.Load() == 2 }, time.Minute, time.Millisecond)
	assert.Equal(t, "settled", summary(s.pay("020")))
	assert.EqualValues(t, 3, s.received.Load())
	close(release)
	assert.Equal(t, []string{"settled", "settled", "settled"}, []string{<-results, <-results, <-results})
}

func TestAPaymentLeavesTheQueueBeforeItsSendByTime(t *testing.T) {
	t.Parallel()
	s := setup(t, hang, impatient)
	results := make(chan string, 3)
	for range 3 {
		go func() { results <- summary(s.pay("088")) }()
	}

	assert.ElementsMatch(t, []string{"not_sent queue_full connection", "unknown timeout their_processing", "unknown timeout their_processing"},
		[]string{<-results, <-results, <-results})
	assert.EqualValues(t, 2, s.received.Load())
}

func TestABreakerOpensForOneBankAlone(t *testing.T) {
	t.Parallel()
	s := setup(t, reset)
	for range 3 {
		assert.Equal(t, "unknown reset network", summary(s.pay("088")))
	}

	assert.Equal(t, "not_sent circuit_open connection", summary(s.pay("088")))
	assert.EqualValues(t, 3, s.received.Load())
	assert.Equal(t, "unknown reset network", summary(s.pay("020")))
}

func TestRecipientChecksDoNotOpenTheBreaker(t *testing.T) {
	t.Parallel()
	s := setup(t, func(w http.ResponseWriter, r *http.Request, reference string) {
		if reference == "" {
			w.WriteHeader(http.StatusBadRequest)
		}
		settle(w, r, reference)
	})
	for range 5 {
		_, outcome := s.HolderOf(t.Context(), transfer.Destination{BankCode: "088", AccountNumber: "1"})
		assert.Equal(t, rail.BadStatus, outcome.Code)
	}

	assert.Equal(t, "settled", summary(s.pay("088")))
}

func TestNothingIsSentDuringMaintenanceOrWithNoRoute(t *testing.T) {
	t.Parallel()
	var always routing.Window
	require.NoError(t, always.From.UnmarshalText([]byte("2000-01-01T00:00:00Z")))
	require.NoError(t, always.To.UnmarshalText([]byte("2999-01-01T00:00:00Z")))
	s := setup(t, settle, func(_ *routing.Network, route *routing.Route) { route.Maintenance = []routing.Window{always} })

	assert.Equal(t, "not_sent maintenance connection", summary(s.pay("088")))
	assert.Equal(t, "not_sent no_route connection", summary(s.pay("999")))
	assert.Zero(t, s.received.Load())
}
