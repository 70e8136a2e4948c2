package standingorder

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/telemetry"
	"github.com/wonjang/wonjang/shared/wait"
	"github.com/wonjang/wonjang/write-service/internal/domain/standing"
	"github.com/wonjang/wonjang/write-service/internal/retail/payment"
	"github.com/wonjang/wonjang/write-service/internal/store/groupcommit"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

const (
	pollEvery = 100 * time.Millisecond
	// lease is how long other runners stand by after one has last been seen at work.
	lease = 2 * time.Second
	// pageSize is how many orders are read at once. They are paid in smaller chunks.
	pageSize    = 1000
	stepTimeout = 10 * time.Second
	// workForRest is how many times as long as the rest after it a chunk takes. Nobody is looking
	// at a screen for these payments, so they leave some of the machine to the customers who are.
	workForRest = 4
)

var (
	runs = promauto.NewCounterVec(prometheus.CounterOpts{
		Name: "wonjang_standing_order_runs_total", Help: "Standing orders that fell due, by whether their transfer started, was short of money for now, failed, or was missed.",
	}, []string{"outcome"})
	overdue = promauto.NewGauge(prometheus.GaugeOpts{
		Name: "wonjang_standing_orders_overdue_seconds", Help: "For how long the first of the standing orders that this worker last read had been due.",
	})
)

// Runner pays the orders that are due. Any number may run at once, and one of them does the work.
type Runner struct {
	payment.Rules
	Pool *pgxpool.Pool
	// Committer is for bulk work alone, so that customers' transfers never queue behind a chunk.
	Committer *groupcommit.Committer
	// Room counts some payments, or as many as the bank has room for now, and returns that number.
	Room func(ctx context.Context, wanted int) int
	Log  *slog.Logger

	name     uuid.UUID
	leasedAt time.Time
}

// Run works until ctx ends.
func (r *Runner) Run(ctx context.Context) error {
	r.name = uuid.New()
	for _, each := range []Outcome{started, short, failed, missed} { // they start at zero, so that their first rise shows
		runs.WithLabelValues(string(each))
	}
	outage := telemetry.NewOutage(r.Log, "paying standing orders")
	for wait.For(ctx, pollEvery) {
		outage.Note(ctx, r.payAllDue(ctx))
	}
	return nil
}

// payAllDue goes once through the orders that are due. It never goes back, so one that cannot be paid holds no other up.
func (r *Runner) payAllDue(ctx context.Context) (failure error) {
	var afterTime time.Time
	var afterID id.StandingOrder
	for {
		page, err := r.readDue(ctx, afterTime, afterID)
		if err != nil || len(page) == 0 {
			return errors.Join(failure, err)
		}
		afterTime, afterID = *page[len(page)-1].NextRunAt, page[len(page)-1].ID
		for len(page) > 0 {
			if mine, err := r.keepLease(ctx); err != nil || !mine {
				return err
			}
			room := r.Room(ctx, min(groupcommit.ChunkSize, len(page)))
			if room == 0 {
				return failure
			}
			began := time.Now()
			if err := r.pay(context.WithoutCancel(ctx), page[:room]); err != nil {
				failure = err
			}
			wait.For(ctx, time.Since(began)/workForRest)
			page = page[room:]
		}
	}
}

func (r *Runner) readDue(ctx context.Context, afterTime time.Time, afterID id.StandingOrder) ([]standing.Order, error) {
	now, err := clock.Trusted()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	// A runner that stands by reads only enough to know whether to ask for the lease.
	limit := pageSize
	if time.Since(r.leasedAt) > lease {
		limit = 1
	}
	page, err := tables.DueStandingOrders(ctx, r.Pool, now, afterTime, afterID, limit)
	if len(page) > 0 {
		overdue.Set(now.Sub(*page[0].NextRunAt).Seconds())
	} else if err == nil && afterID.IsZero() {
		overdue.Set(0)
	}
	return page, err
}

// keepLease reports whether it is this runner's turn.
func (r *Runner) keepLease(ctx context.Context) (bool, error) {
	if time.Since(r.leasedAt) < lease/4 {
		return ctx.Err() == nil, nil
	}
	ctx, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	asked := time.Now()
	taken, err := queries.On(r.Pool).LeaseStandingRunner(ctx, queries.LeaseStandingRunnerParams{Holder: r.name, Now: clock.Now(), Lease: lease})
	if taken > 0 {
		r.leasedAt = asked
	}
	return taken > 0, err
}

// pay commits a chunk. If that fails, each order is tried alone, so that a locked account or a fault stops only its own.
func (r *Runner) pay(ctx context.Context, chunk []standing.Order) error {
	commit, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	outcomes, err := groupcommit.Do(commit, r.Committer, &PayDue{Rules: r.Rules, About: chunk})
	for each, count := range outcomes {
		if each != waiting {
			runs.WithLabelValues(string(each)).Add(float64(count))
		}
	}
	if err == nil || len(chunk) == 1 {
		return err
	}
	var alone sync.WaitGroup
	failures := make([]error, len(chunk))
	for i := range chunk {
		alone.Go(func() { failures[i] = r.pay(ctx, chunk[i:i+1]) })
	}
	alone.Wait()
	return cmp.Or(failures...)
}
