package interbank

import (
	"context"
	_ "embed"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/telemetry"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

const (
	claimSize   = 16
	lookEvery   = 100 * time.Millisecond
	countEvery  = time.Second
	queryBudget = 5 * time.Second
)

//go:embed claim.sql
var claimSQL string

var needingAttention = promauto.NewGauge(prometheus.GaugeOpts{
	Name: "wonjang_transfers_needing_attention", Help: "Transfers in the operators' queue, counted up to 10,000.",
})

// Recovery asks about every transfer whose next action is due, with nobody
// having to come back for it. Any number may run at once.
type Recovery struct {
	Pool    *pgxpool.Pool
	Courier *Courier

	mu     sync.Mutex
	asking map[string]int // inquiries in progress, by bank code
}

// Run recovers until ctx ends, and then finishes the inquiries in progress.
func (r *Recovery) Run(ctx context.Context) error {
	r.asking = map[string]int{}
	var inquiries sync.WaitGroup
	defer inquiries.Wait()
	inquiries.Go(func() { r.countAttention(ctx) })

	outage := telemetry.NewOutage(r.Courier.Log, "claiming transfers to ask about")
	roomMade := make(chan struct{}, 1)
	for ctx.Err() == nil {
		due, claimedAt, err := r.claim(ctx)
		outage.Note(ctx, err)
		for _, t := range due {
			r.count(t.Destination.BankCode, +1)
			inquiries.Go(func() {
				r.Courier.inquire(context.WithoutCancel(ctx), t, claimedAt)
				if r.count(t.Destination.BankCode, -1) == r.share(t.Destination.BankCode)-1 {
					select {
					case roomMade <- struct{}{}:
					default:
					}
				}
			})
		}
		if len(due) == 0 { // or else there may be more, and a backlog drains without a pause
			select {
			case <-ctx.Done():
			case <-roomMade:
			case <-time.After(lookEvery):
			}
		}
	}
	return nil
}

// share is how many inquiries may be in progress at a bank before no more are
// claimed for it. That leaves most of its pool for payments, and lets a bank
// that hangs delay no other's recovery.
func (r *Recovery) share(bankCode string) int {
	return max(1, r.Courier.Network.Institutions[bankCode].Pool/4)
}

func (r *Recovery) count(bankCode string, change int) int {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.asking[bankCode] += change
	return r.asking[bankCode]
}

func (r *Recovery) busyBanks() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	busy := []string{}
	for bankCode, asking := range r.asking {
		if asking >= r.share(bankCode) {
			busy = append(busy, bankCode)
		}
	}
	return busy
}

// claim is a write, so what it returns has reached a synchronous standby.
func (r *Recovery) claim(ctx context.Context) (due []transfer.Transfer, claimedAt time.Time, err error) {
	lease := time.Second
	for _, route := range r.Courier.Network.Routes {
		lease = max(lease, 2*route.CallTimeout) // the queue, the call and the commit
	}

	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), queryBudget)
	defer cancel()
	var claimed []id.Transfer
	if err := r.Pool.QueryRow(ctx, claimSQL, r.busyBanks(), claimSize, lease).Scan(&claimedAt, &claimed); err != nil || len(claimed) == 0 {
		return nil, claimedAt, err
	}
	due, err = postgres.All(ctx, r.Pool, transfer.Scan, transfer.Select+`WHERE id = ANY($1) AND next_action_at <= $2`, claimed, claimedAt)
	return due, claimedAt, err
}

func (r *Recovery) countAttention(ctx context.Context) {
	for {
		var count float64
		if r.Pool.QueryRow(ctx, `SELECT count(*) FROM (SELECT FROM transfers WHERE attention IS NOT NULL LIMIT 10000) t`).Scan(&count) == nil {
			needingAttention.Set(count)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(countEvery):
		}
	}
}
