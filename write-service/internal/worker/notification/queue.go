package notification

import (
	"context"
	"time"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

const (
	// maxPending is how many notifications may be pending before nothing more is added. The bundles
	// of bulk work have a bound of their own, which is up to ten million notifications.
	maxPending     = 10_000
	maxBulkBundles = 40_000
	queryTimeout   = 5 * time.Second
)

// queue holds the notifications that the gateway has yet to accept: bundles of those that
// await their first try, and a row for each that has failed.
type queue struct{ db postgres.DB }

// backlog is how many notifications are pending, each kind counted up to its bound.
type backlog queries.CountUndeliveredNotificationsRow

func (b backlog) hasRoomFor(more int) bool {
	return b.Failing+b.Live+more <= maxPending && b.BulkBundles < maxBulkBundles
}

func (q queue) count(ctx context.Context) (backlog, error) {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	counted, err := queries.On(q.db).CountUndeliveredNotifications(ctx, maxPending, maxBulkBundles)
	return backlog(counted), err
}

// delivery is one try at delivering a notification.
type delivery struct {
	id   ID
	try  int // counted from 1
	body []byte

	// Only a first try has these. Its body is written when its call starts.
	says *Notification
	of   *holding
}

// claim takes some of the notifications that are due, and keeps other senders from them for a lease.
func (q queue) claim(ctx context.Context, limit int, lease time.Duration) (claimed []delivery, err error) {
	now, err := clock.Trusted()
	if err != nil {
		return nil, err
	}
	rows, err := queries.On(q.db).ClaimDueNotifications(ctx, queries.ClaimDueNotificationsParams{Now: now, Lease: lease, MaxRows: limit})
	for _, row := range rows {
		claimed = append(claimed, delivery{id: ID{row.TransferID, Kind(row.Kind)}, try: row.Tries, body: row.Body})
	}
	return claimed, err
}

// rescheduleStranded makes notifications due that are put off for longer than any pause.
// A clock that was ahead leaves such notifications behind.
func (q queue) rescheduleStranded(ctx context.Context, longestPause time.Duration) error {
	now, err := clock.Trusted()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), queryTimeout)
	defer cancel()
	return queries.On(q.db).RescheduleStrandedNotifications(ctx, now, now.Add(longestPause))
}

// result is how a delivery ended.
type result struct {
	delivery
	answer answer
	pause  *time.Duration // until the next try, if there is to be one
}

func (r result) status() Status {
	switch {
	case r.answer.accepted():
		return Delivered
	case r.pause == nil:
		return Dead
	}
	return Pending
}

// recordResults records the tries that were claimed from the queue.
func (q queue) recordResults(ctx context.Context, results []result) error {
	record := queries.RecordNotificationResultsParams{Now: clock.Now(), Pauses: make([]time.Duration, len(results))}
	for i, r := range results {
		record.Subjects = append(record.Subjects, r.id.About)
		record.Kinds = append(record.Kinds, string(r.id.Kind))
		record.Tries = append(record.Tries, r.try)
		record.Statuses = append(record.Statuses, string(r.status()))
		record.Answers = append(record.Answers, r.answer.String())
		if r.pause != nil {
			record.Pauses[i] = *r.pause
		}
	}
	return queries.On(q.db).RecordNotificationResults(ctx, record)
}
