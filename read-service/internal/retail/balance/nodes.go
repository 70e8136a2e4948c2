package balance

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/sony/gobreaker/v2"

	"github.com/wonjang/wonjang/read-service/internal/domain/readmodel"
	"github.com/wonjang/wonjang/read-service/internal/store/projection"
)

const (
	breakerOpenFor = time.Second
	// recently is longer than a breaker stays open, and so covers its next trial request.
	recently = 5 * breakerOpenFor
)

type breaker = gobreaker.CircuitBreaker[projection.Snapshot]

// nodes reads Redis through a circuit breaker for each of its nodes, so that one
// which fails costs only its own partitions. A single Redis is one node.
type nodes struct {
	store *projection.Store
	log   *slog.Logger

	mu       sync.Mutex
	breakers map[string]*breaker // by address
	failedAt time.Time
}

// read returns what the nodes that answer have for keys.
func (n *nodes) read(status readmodel.LedgerStatus, keys []string) (all projection.Snapshot) {
	ctx, cancel := context.WithTimeout(context.Background(), redisTimeout)
	defer cancel()
	ask := func(address string, keys []string) {
		part, err := n.breakerOf(address).Execute(func() (projection.Snapshot, error) { return n.store.Read(ctx, status, keys) })
		n.mu.Lock()
		defer n.mu.Unlock()
		if err != nil {
			n.failedAt = time.Now()
		}
		all.Merge(part)
	}
	var asking sync.WaitGroup
	byNode := n.store.ByNode(ctx, status, keys)
	for address, keys := range byNode {
		if len(byNode) == 1 {
			ask(address, keys)
		} else {
			asking.Go(func() { ask(address, keys) })
		}
	}
	asking.Wait()
	return all
}

// failedRecently reports whether a node has failed in the last few seconds.
func (n *nodes) failedRecently() bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	return time.Since(n.failedAt) < recently
}

func (n *nodes) breakerOf(address string) *breaker {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.breakers[address] == nil {
		n.breakers[address] = newBreaker(address, n.log)
	}
	return n.breakers[address]
}

func newBreaker(address string, log *slog.Logger) *breaker {
	if address != "" {
		log = log.With("node", address)
	}
	return gobreaker.NewCircuitBreaker[projection.Snapshot](gobreaker.Settings{
		Timeout:     breakerOpenFor,
		ReadyToTrip: func(counts gobreaker.Counts) bool { return counts.ConsecutiveFailures >= 3 },
		OnStateChange: func(_ string, from, to gobreaker.State) {
			if from == gobreaker.StateClosed {
				log.Warn("Redis is failing, so balances come from the ledger")
			} else if to == gobreaker.StateClosed {
				log.Info("Redis works again")
			}
		},
	})
}
