//go:build long

package recovery

import (
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"

	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

// balancer spreads requests over two instances of each service, less the one that is out.
type balancer struct {
	writers, readers []*sandbox.Part

	mu  sync.Mutex
	out *sandbox.Part
}

func (s scene) newBalancer() *balancer {
	add := func(program string) *sandbox.Part { return drive.Must(s.AddService(s.t.Context(), program))(s.t) }
	return &balancer{
		writers: []*sandbox.Part{s.WriteService, add(sandbox.WriteProgram)},
		readers: []*sandbox.Part{s.ReadService, add(sandbox.ReadProgram)},
	}
}

func (b *balancer) instances() []*sandbox.Part { return slices.Concat(b.writers, b.readers) }

func (b *balancer) takeOut(instance *sandbox.Part) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.out = instance
}

func (b *balancer) route(c *drive.Customer) *drive.Customer {
	b.mu.Lock()
	defer b.mu.Unlock()
	pick := func(pair []*sandbox.Part) string {
		i := rand.IntN(2)
		if pair[i] == b.out {
			i = 1 - i
		}
		return pair[i].Address
	}
	return c.WritingTo(pick(b.writers)).ReadingFrom(pick(b.readers))
}

// probe returns the status of a path, or the error.
func (s scene) probe(address, path string) string {
	request := drive.Must(http.NewRequestWithContext(s.t.Context(), http.MethodGet, "http://"+address+path, nil))(s.t)
	reply, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return "no answer"
	}
	defer reply.Body.Close()
	return reply.Status
}
