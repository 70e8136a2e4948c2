package bookkeeping

import (
	"context"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"golang.org/x/sync/errgroup"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/telemetry"
	"github.com/wonjang/wonjang/shared/wait"
	"github.com/wonjang/wonjang/write-service/internal/domain/hold"
	"github.com/wonjang/wonjang/write-service/internal/store/groupcommit"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

const (
	expiringAtOnce = 128
	expireEvery    = 500 * time.Millisecond
	expiryTimeout  = 5 * time.Second
)

var (
	// HoldEvents counts what happens to holds, by event.
	HoldEvents = promauto.NewCounterVec(prometheus.CounterOpts{
		Name: "wonjang_holds_total", Help: "Back ends' holds that were placed, declined, released or expired, and the legs that captured one.",
	}, []string{"event"})

	expiryLag = promauto.NewGauge(prometheus.GaugeOpts{
		Name: "wonjang_hold_expiry_lag_seconds", Help: "How long ago the oldest hold that still holds money expired.",
	})
)

// Count notes an ending in the metrics, unless its command changed nothing.
func (e Ending) Count() {
	if e.Freed > 0 {
		HoldEvents.WithLabelValues(string(e.Status)).Inc()
	}
}

// Expirer frees the money of holds whose time is up, so that nobody has to come back for it.
// Any number may run at once, since each expiry is decided under its account's lock.
type Expirer struct {
	Pool      *pgxpool.Pool
	Committer *groupcommit.Committer
	Log       *slog.Logger
}

// Run works until ctx ends.
func (e Expirer) Run(ctx context.Context) error {
	outage := telemetry.NewOutage(e.Log, "expiring holds")
	for ctx.Err() == nil {
		freed, err := e.expireSome(ctx)
		if outage.Note(ctx, err); freed == 0 { // otherwise it looks again at once, so that a backlog drains without a pause
			wait.For(ctx, expireEvery)
		}
	}
	return nil
}

func (e Expirer) expireSome(ctx context.Context) (freed int64, err error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), expiryTimeout)
	defer cancel()
	now := clock.Now()
	overdue, err := tables.OverdueHolds(ctx, e.Pool, now, expiringAtOnce)
	if err != nil {
		return 0, err
	}
	if len(overdue) == 0 {
		expiryLag.Set(0)
		return 0, nil
	}
	expiryLag.Set(now.Sub(overdue[0].ExpiresAt).Seconds())

	var ended atomic.Int64
	var expiring errgroup.Group // side by side, so that they share commits
	for _, h := range overdue {
		expiring.Go(func() error {
			ending, err := groupcommit.Do(ctx, e.Committer, ExpireHold{About: h})
			if err == nil && ending.Status != hold.Open {
				ending.Count()
				ended.Add(1)
			}
			return err
		})
	}
	err = expiring.Wait()
	return ended.Load(), err
}
