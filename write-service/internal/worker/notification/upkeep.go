package notification

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/telemetry"
	"github.com/wonjang/wonjang/shared/wait"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

const (
	upkeepEvery   = 2 * time.Second
	discardEvery  = time.Minute
	deletedAtOnce = 5000
)

// keepUp counts the queue, and keeps the tables small, until ctx ends.
func (s *sender) keepUp(ctx context.Context) {
	outage := telemetry.NewOutage(s.Log, "tidying the notification queue")
	var discardedAt time.Time
	for ; ctx.Err() == nil; wait.For(ctx, upkeepEvery) {
		timed, cancel := context.WithTimeout(ctx, 2*queryTimeout)
		_, err := queries.On(s.Pool).DeleteCoveredNotificationBundles(timed, deletedAtOnce)
		err = errors.Join(err, queue{s.Pool}.rescheduleStranded(timed, s.Backoff.longest()), s.measure(timed))
		if err == nil && time.Since(discardedAt) >= discardEvery {
			var count int
			if count, err = s.discardOld(timed); count < deletedAtOnce {
				discardedAt = time.Now()
			}
		}
		cancel()
		outage.Note(ctx, err)
	}
}

func (s *sender) measure(ctx context.Context) error {
	pending, err := queue{s.Pool}.count(ctx)
	if err != nil {
		return err
	}
	s.struggling.Store(pending.Failing >= maxPending/2)
	undelivered.WithLabelValues(string(Pending)).Set(float64(min(pending.Failing+pending.Live, maxPending)))
	undelivered.WithLabelValues("bulk").Set(float64(pending.Bulk))
	dead, err := queries.On(s.Pool).CountDeadLetters(ctx, maxPending)
	if err == nil {
		undelivered.WithLabelValues(string(Dead)).Set(float64(dead))
	}
	return err
}

// discardOld gives up some dead letters that are too old or too many, and returns how many. Only
// their ids are kept, so that they are never taken for delivered.
func (n Notifier) discardOld(ctx context.Context) (int, error) {
	now, err := clock.Trusted()
	if err != nil {
		return 0, err
	}
	var given []Notification
	err = pgx.BeginFunc(ctx, n.Pool, func(tx pgx.Tx) error {
		rows, err := queries.On(tx).DeleteOldDeadLetters(ctx, queries.DeleteOldDeadLettersParams{
			MostKept: n.MaxDead, DiedBefore: now.Add(-n.KeepDead), MaxRows: deletedAtOnce,
		})
		if err != nil || len(rows) == 0 {
			return err
		}
		for _, row := range rows {
			var body struct {
				Timestamp time.Time `json:"timestamp"`
			}
			_ = json.Unmarshal(row.Body, &body) // a body that cannot be read is no reason to keep it
			given = append(given, Notification{ID: ID{row.TransferID, Kind(row.Kind)}, At: body.Timestamp})
		}
		slices.SortFunc(given, func(a, b Notification) int { return a.At.Compare(b.At) })
		if err := (queue{tx}).add(ctx, bundlesOf(given, Discarded), nil); err != nil {
			return err
		}
		return n.Trail.Write(ctx, tx, now, audit.BySystem("notifier").Does("notification.discard", BulkObject).Allowed(map[string]any{
			"count": len(given), "from": given[0].At, "to": given[len(given)-1].At,
		}))
	})
	if err != nil {
		return 0, fmt.Errorf("discard dead letters: %w", err)
	}
	if len(given) > 0 {
		discarded.WithLabelValues("dead_letter").Add(float64(len(given)))
		n.Log.WarnContext(ctx, "dead letters were discarded", "count", len(given))
	}
	return len(given), nil
}
