package recovery

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/mode"
	"github.com/wonjang/wonjang/write-service/internal/proof/verification"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

// A ledger that has been promoted, restored or copied is closed from its first statement. That ends in one of the two ways in this file.

var (
	promotionsTotal = promauto.NewCounterVec(prometheus.CounterOpts{
		Name: "wonjang_promotions_total", Help: "Promotions, restores and copies that this process dealt with, by whether they were proven to have lost nothing.",
	}, []string{"outcome"})
	// Both start at zero, so that their first rise shows.
	proven, unproven = promotionsTotal.WithLabelValues("proven"), promotionsTotal.WithLabelValues("unproven")
)

func readPromotion(ctx context.Context, db postgres.DB) (mode.Promotion, error) {
	row, err := queries.Expecting("mode", db).GetPromotion(ctx)
	return mode.Promotion(row), err
}

// settle does work with the mode locked, and gives it the terms that were last set. Of all the processes that
// notice a promotion, it lets one do so. It does nothing if the ledger is no longer as it was when it was judged.
func (m ModeStore) settle(ctx context.Context, judged mode.Promotion, work func(pgx.Tx, ModeInForce, mode.Terms) error) (done bool, err error) {
	err = withModeLocked(ctx, m.Pool, func(tx pgx.Tx, before ModeInForce) error {
		now, err := readPromotion(ctx, tx)
		// Taking the lock on a copy changes its last timeline.
		unchanged := now.StartedAt.Equal(judged.StartedAt) && now.Timeline == judged.Timeline && (before.copied || now.LastTimeline == judged.LastTimeline)
		if err != nil || !before.needsNewEpoch || !unchanged {
			return err
		}
		stored, err := queries.On(tx).GetStoredMode(ctx)
		if err != nil {
			return err
		}
		done = true
		return work(tx, before, mode.Terms{Mode: stored.Mode, TransfersPerSecond: stored.TransfersPerSecond, Inquiring: stored.Inquiring, Open: stored.Open})
	})
	return done && err == nil, err
}

func setsMode() audit.Act { return audit.BySystem("recovery").Does("mode.set", Object) }

// closeUnproven begins a new epoch, and leaves the bank closed for an admin. A copy, or a ledger that has lost commits, never keeps its mode.
func (w *Watch) closeUnproven(ctx context.Context, promotion mode.Promotion, doubt string, keepMode bool) error {
	var reason string
	done, err := w.settle(ctx, promotion, func(tx pgx.Tx, before ModeInForce, stored mode.Terms) error {
		switch reason = before.cause(); {
		case promotion.LastTimeline == wentBack:
			reason, keepMode = before.Reason, false
		case before.copied:
			keepMode = false
		default:
			reason += " It may have lost commits: " + doubt + "."
		}
		change := auditedChange{From: stored.Mode, Terms: stored, NewEpoch: true}
		if !keepMode {
			change.Terms = mode.Terms{Mode: mode.Verify}.Trimmed()
			if err := queries.On(tx).InterruptBatches(ctx); err != nil {
				return err
			}
		}
		return w.store(ctx, tx, setsMode(), change, reason)
	})
	if done {
		unproven.Inc()
		w.Log.WarnContext(ctx, "a new epoch begins", "cause", reason)
	}
	return err
}

// proof is why the bank reopened by itself, as the audit trail has it.
type proof struct {
	Server       string              `json:"server"`
	PrimaryName  string              `json:"old_primary"`
	StandbyNames string              `json:"synchronous_standby_names"`
	Heartbeat    time.Time           `json:"heartbeat"`
	Published    time.Time           `json:"heartbeat_in_kafka"`
	Checked      verification.Counts `json:"checked"`
}

// reopen takes the bank through each step up to the mode that it was in, and keeps the epoch.
// Nothing was lost, so no step has anything to wait for, and they share a commit.
func (w *Watch) reopen(ctx context.Context, promotion mode.Promotion, evidence proof) error {
	done, err := w.settle(ctx, promotion, func(tx pgx.Tx, before ModeInForce, stored mode.Terms) error {
		reason := fmt.Sprintf("The server %s was promoted after %s, and is proven to have lost nothing.", promotion.Server, cmp.Or(promotion.PrimaryName, "another"))
		if stored.Mode != mode.Normal {
			reason = before.Reason // why it was not open still stands, and may be an earlier loss
		}
		if err := queries.On(tx).NoteServers(ctx); err != nil {
			return err
		}
		change := auditedChange{From: stored.Mode, Proof: &evidence}
		for _, step := range mode.Steps {
			change.Terms = stored
			change.Mode = step
			change.Terms = change.Trimmed()
			if err := w.store(ctx, tx, setsMode(), change, reason); err != nil || step == stored.Mode {
				return err
			}
			change = auditedChange{From: step}
		}
		return errUnknownMode
	})
	if done {
		proven.Inc()
		w.Log.InfoContext(ctx, "the promotion has lost nothing, so the bank has reopened", "server", promotion.Server, "checked", evidence.Checked.String())
	}
	return err
}

var errUnknownMode = errors.New("the bank was in a mode that only a newer release knows")
