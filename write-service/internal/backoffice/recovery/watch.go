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

	"github.com/wonjang/wonjang/shared/batch"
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
	capped  *batch.Queue[int, int]
}

// reading is the mode as one query found it.
type reading struct {
	mode.Terms
	askedAt time.Time
	// unsettledSince is when this process first saw that the ledger had been promoted, restored or copied, until that is dealt with.
	unsettledSince time.Time
}

// NewWatch returns a watch that knows no mode until it runs.
func NewWatch(store ModeStore, witnesses *Witnesses, keepMode bool, log *slog.Logger) *Watch {
	w := &Watch{ModeStore: store, Witnesses: witnesses, KeepMode: keepMode, Log: log}
	w.capped = batch.NewQueue(capLimits, w.takeFromCap)
	return w
}

// Close waits for the round trip in progress. Stop the callers first.
func (w *Watch) Close() { w.capped.Close() }

// Terms returns the mode as it was last seen. The bank is closed until it has been.
func (w *Watch) Terms() mode.Terms {
	if last := w.last.Load(); last != nil {
		return last.Terms
	}
	return mode.Terms{Mode: mode.Verify}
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

// Refresh reads the mode now. On a ledger that has been promoted, restored or copied it begins a new
// epoch, unless a worker may yet prove that nothing was lost.
func (w *Watch) Refresh(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, refreshBudget)
	defer cancel()
	seen := reading{askedAt: time.Now()}
	found, err := w.Read(ctx)
	if err != nil {
		return err
	}
	if seen.Terms = found.Terms; found.needsNewEpoch {
		seen.unsettledSince = seen.askedAt
	}
	if w.keep(ctx, seen); !found.needsNewEpoch {
		return nil
	}
	promotion, err := readPromotion(ctx, w.Pool)
	if err != nil {
		return err
	}
	doubt := promotion.Doubt()
	if doubt == "" && !found.copied {
		if since := w.unsettledSince(); since.IsZero() || time.Since(since) < proofPatience {
			return nil
		}
		doubt = "no worker could ask Kafka and check the newest rows in time"
	}
	return w.closeUnproven(ctx, promotion, doubt, w.KeepMode)
}

func (w *Watch) unsettledSince() time.Time {
	if last := w.last.Load(); last != nil {
		return last.unsettledSince
	}
	return time.Time{}
}

func (w *Watch) keep(ctx context.Context, seen reading) {
	w.storing.Lock()
	defer w.storing.Unlock()
	last := w.last.Load()
	if last != nil && last.askedAt.After(seen.askedAt) {
		return // a later reading has overtaken this one
	}
	if since := w.unsettledSince(); !since.IsZero() && !seen.unsettledSince.IsZero() {
		seen.unsettledSince = since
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
