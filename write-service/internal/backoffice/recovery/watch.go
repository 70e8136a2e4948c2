package recovery

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"golang.org/x/time/rate"

	"github.com/wonjang/wonjang/shared/telemetry"
	"github.com/wonjang/wonjang/shared/wait"
	"github.com/wonjang/wonjang/write-service/internal/domain/mode"
)

const (
	refreshEvery  = 250 * time.Millisecond
	refreshBudget = 2 * time.Second
)

var inMode = promauto.NewGaugeVec(prometheus.GaugeOpts{
	Name: "wonjang_operating_mode", Help: "1 for the mode that this process last saw, and 0 for the others.",
}, []string{"mode"})

// Watch keeps a process's copy of the mode, for turning work away early. Whether
// money may move is judged again in its commit, by the ledger's own row.
type Watch struct {
	ModeStore
	Witnesses *Witnesses
	KeepMode  bool // after a promotion that is not known to have lost anything, instead of closing
	Log       *slog.Logger

	storing sync.Mutex
	last    atomic.Pointer[reading]
}

// reading is the mode as one query found it.
type reading struct {
	mode.Terms
	askedAt time.Time
	limiter *rate.Limiter // nil if there is no cap
}

// Terms returns the mode as it was last seen. The bank is closed until it has been.
func (w *Watch) Terms() mode.Terms {
	if last := w.last.Load(); last != nil {
		return last.Terms
	}
	return mode.Terms{Mode: mode.Verify}
}

// UnderCap counts a request for a transfer, and reports whether the mode's rate has room for it.
func (w *Watch) UnderCap() bool {
	last := w.last.Load()
	return last == nil || last.limiter == nil || last.limiter.Allow()
}

// Run keeps the copy fresh until ctx ends.
func (w *Watch) Run(ctx context.Context) error {
	outage := telemetry.NewOutage(w.Log, "reading the operating mode")
	for {
		outage.Note(ctx, errors.Join(w.Refresh(ctx), w.Witnesses.observeNow(ctx, w.Pool)))
		if !wait.For(ctx, refreshEvery) {
			return nil
		}
	}
}

// Refresh reads the mode now, and begins a new epoch on a ledger that has been promoted, restored or copied.
func (w *Watch) Refresh(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, refreshBudget)
	defer cancel()
	askedAt := time.Now()
	found, err := w.Read(ctx)
	if err != nil {
		return err
	}
	w.keep(ctx, reading{Terms: found.Terms, askedAt: askedAt})
	if found.needsNewEpoch {
		w.Log.WarnContext(ctx, "a new epoch begins", "cause", found.cause())
		return w.beginNewEpoch(ctx, w.KeepMode)
	}
	return nil
}

func (w *Watch) keep(ctx context.Context, seen reading) {
	w.storing.Lock()
	defer w.storing.Unlock()
	last := w.last.Load()
	switch {
	case last != nil && last.askedAt.After(seen.askedAt):
		return // a later reading has overtaken this one
	case last != nil && last.TransfersPerSecond == seen.TransfersPerSecond:
		seen.limiter = last.limiter
	case seen.TransfersPerSecond > 0:
		seen.limiter = rate.NewLimiter(rate.Limit(seen.TransfersPerSecond), seen.TransfersPerSecond)
	}
	w.last.Store(&seen)
	if last == nil || last.Mode != seen.Mode {
		w.Log.InfoContext(ctx, "the operating mode is set", "mode", seen.Mode)
		for _, step := range mode.Steps {
			inMode.WithLabelValues(string(step)).Set(0)
		}
		inMode.WithLabelValues(string(seen.Mode)).Set(1)
	}
}
