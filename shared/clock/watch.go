package clock

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/wonjang/wonjang/shared/telemetry"
	"github.com/wonjang/wonjang/shared/wait"
)

const (
	compareEvery  = 250 * time.Millisecond
	compareBudget = 3 * time.Second
	// slowestReading is the longest round trip that still says when the database's clock was read.
	slowestReading = time.Second

	ofDatabase, ofProcess = "database", "own"
)

var (
	difference = promauto.NewGauge(prometheus.GaugeOpts{
		Name: "wonjang_clock_difference_seconds", Help: "How far the database's clock is ahead of this process's own.",
	})
	wrongTimesTotal = promauto.NewCounterVec(prometheus.CounterOpts{
		Name: "wonjang_clock_wrong_readings_total", Help: "Readings of the database's clock, or of this process's own, that were not believed.",
	}, []string{"clock"})
	// Both start at zero, so that their first rise shows.
	wrongTimes = map[string]prometheus.Counter{
		ofDatabase: wrongTimesTotal.WithLabelValues(ofDatabase), ofProcess: wrongTimesTotal.WithLabelValues(ofProcess),
	}

	errNotCompared = fmt.Errorf("%w: the database's clock has not been read yet", ErrUntrusted)
)

// Watch compares the database's clock with the process's own, and keeps the process's time in step.
type Watch struct {
	Pool *pgxpool.Pool
	Log  *slog.Logger
	// Vouches is set in a process that may write. It then records its anchor in the
	// ledger, for processes that start later or have lost their own.
	Vouches bool
}

// Start stops trusting the machine's clock, and returns the loop that compares the clocks.
// It compares them once first, so that the process's other loops need not begin by failing.
func (w Watch) Start(ctx context.Context) func(context.Context) error {
	process.estimate.Store(&estimate{doubt: errNotCompared})
	first, cancel := context.WithTimeout(ctx, slowestReading)
	defer cancel()
	_ = w.compare(first, process) // the loop reports a failure that lasts
	return func(ctx context.Context) error {
		outage := telemetry.NewOutage(w.Log, "comparing clocks with the database")
		for {
			outage.Note(ctx, w.compare(ctx, process))
			if !wait.For(ctx, compareEvery) {
				return nil
			}
		}
	}
}

func (w Watch) compare(ctx context.Context, c *Clock) error {
	ctx, cancel := context.WithTimeout(ctx, compareBudget)
	defer cancel()
	conn, err := w.Pool.Acquire(ctx)
	if err != nil {
		return err
	}
	defer conn.Release()
	r, err := c.read(ctx, conn.Conn())
	if err != nil {
		return err
	}
	if r.took > slowestReading {
		return fmt.Errorf("the answer took %s, which is too long to tell the time by", r.took.Round(time.Millisecond))
	}
	before := *c.estimate.Load()
	after := before.after(r)
	c.estimate.Store(&after)
	w.report(ctx, before, after, r)
	if !w.Vouches {
		return nil
	}
	return updateLedger(ctx, conn.Conn(), after, r)
}

func (w Watch) report(ctx context.Context, before, after estimate, r reading) {
	difference.Set(r.difference().Seconds())
	if after.doubt != nil {
		wrongTimes[ofDatabase].Inc()
	}
	if after.ownIsWrong {
		wrongTimes[ofProcess].Inc()
	}
	switch doubted := before.vouchedWhenDoubted != nil; {
	case after.doubt != nil && (!doubted || before.ownIsWrong != after.ownIsWrong):
		w.Log.ErrorContext(ctx, "the time is in doubt, so nothing is done", "error", after.doubt)
	case after.doubt == nil && doubted:
		w.Log.InfoContext(ctx, "the time is trusted again")
	case after.ownIsWrong && !before.ownIsWrong:
		w.Log.ErrorContext(ctx, "this machine's clock is wrong, so the process goes by the database's", "ahead_by", (-r.difference()).Round(time.Second).String())
	case before.ownIsWrong && !after.ownIsWrong:
		w.Log.InfoContext(ctx, "this machine's clock is right again")
	}
}
