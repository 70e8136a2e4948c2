package main

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/Shopify/toxiproxy/v2"
	"github.com/Shopify/toxiproxy/v2/toxics"
	"github.com/rs/zerolog"

	"github.com/wonjang/wonjang/shared/wait"
)

// link is a proxy on loopback, with a tap on each direction.
type link struct {
	*toxiproxy.Proxy
	requests, replies *tap
}

func init() { toxics.Register("tap", new(tap)) }

func newLink(to string) (*link, error) {
	l := &link{Proxy: toxiproxy.NewProxy(toxiproxy.NewServer(toxiproxy.NewMetricsContainer(nil), zerolog.Nop()), to, "127.0.0.1:0", to)}
	for stream, place := range map[string]**tap{"upstream": &l.requests, "downstream": &l.replies} {
		added, err := l.Toxics.AddToxicJson(strings.NewReader(fmt.Sprintf(`{"type": "tap", "stream": %q}`, stream)))
		if err != nil {
			return nil, err
		}
		*place, _ = added.Toxic.(*tap)
	}
	return l, l.Start()
}

// lengthen delays every reply by up to twice a time. Call it before the link is used.
func (l *link) lengthen(by time.Duration) error {
	_, err := l.Toxics.AddToxicJson(strings.NewReader(fmt.Sprintf(`{"type": "latency", "attributes": {"latency": %[1]d, "jitter": %[1]d}}`, by.Milliseconds())))
	return err
}

// tap is a toxic that stays in place, and is switched on and off. Adding and removing
// one waits on every connection, and so on any process that is paused.
type tap struct{ mischief atomic.Pointer[mischief] }

// mischief is what a tap does to the data that it picks: it delays it, or with no
// delay drops it and closes the connection.
type mischief struct {
	picks func(data []byte) bool
	delay time.Duration
	hits  atomic.Int64
}

// Pipe implements toxics.Toxic.
func (t *tap) Pipe(stub *toxics.ToxicStub) {
	defer stub.Close()
	for chunk := range stub.Input {
		if m := t.mischief.Load(); m != nil && m.picks(chunk.Data) {
			m.hits.Add(1)
			if m.delay == 0 {
				return
			}
			time.Sleep(time.Until(chunk.Timestamp.Add(m.delay)))
		}
		stub.Output <- chunk
	}
}

// do makes mischief for a time, and then until it has hit something.
func (t *tap) do(ctx context.Context, m *mischief, lasts time.Duration) error {
	t.mischief.Store(m)
	defer t.mischief.Store(nil)
	wait.For(ctx, lasts)
	return eventually(ctx, 50*time.Millisecond, func() error {
		if m.hits.Load() == 0 {
			return errNotYet
		}
		return nil
	})
}
