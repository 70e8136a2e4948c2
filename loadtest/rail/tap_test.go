package rail_test

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

// tap sits on the wire to one bank, and holds messages until it is released. What
// it has taken it delivers, even if the sender has died meanwhile, as a network may.
type tap struct {
	t        *testing.T
	held     atomic.Int32
	passed   atomic.Int32 // payments that the simulator has answered
	released chan struct{}
	release  func()
}

// Where a tap holds a message.
const (
	paymentOnItsWay = "to /payments"
	paymentsAnswer  = "from /payments"
	inquirysAnswer  = "from /inquiries"
	returnsAnswer   = "from /returns"
)

func newTap(t *testing.T, file *sandbox.NetworkFile, bankCode string, points ...string) *tap {
	t.Helper()
	urls := file.Routes["primary"].InstitutionURLs
	simulator, wire := urls[bankCode], &http.Transport{DisableKeepAlives: true}
	tap := &tap{t: t, released: make(chan struct{})}
	tap.release = sync.OnceFunc(func() { close(tap.released) })
	pass := func(here string) {
		for _, point := range points {
			if point == here {
				tap.held.Add(1)
				<-tap.released
			}
		}
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		pass("to " + r.URL.Path)
		onward, _ := http.NewRequestWithContext(context.WithoutCancel(r.Context()), r.Method, simulator+r.URL.Path, bytes.NewReader(body))
		onward.Header = r.Header
		reply, err := wire.RoundTrip(onward)
		if err != nil {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		defer reply.Body.Close()
		if r.URL.Path == "/payments" {
			tap.passed.Add(1)
		}
		pass("from " + r.URL.Path)
		w.WriteHeader(reply.StatusCode)
		_, _ = io.Copy(w, reply.Body)
	}))
	t.Cleanup(func() { tap.release(); server.Close() })
	urls[bankCode] = server.URL
	return tap
}

func (tap *tap) await(counter *atomic.Int32, want int) {
	tap.t.Helper()
	drive.Eventually(tap.t, func(c *assert.CollectT) { assert.EqualValues(c, want, counter.Load()) })
}
