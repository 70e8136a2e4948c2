package notification

import (
	"context"
	"log/slog"
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/store/audittrail"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

func TestAWorkerThatLostItsLeaseCanOnlyReportADelivery(t *testing.T) {
	s := setup(t)
	ids := s.queued(1)
	for _, lease := range []time.Duration{0, time.Hour} {
		claimed, err := s.claim(t.Context(), 10, lease)
		require.NoError(t, err)
		require.Len(t, claimed, 2)
	}
	leased, err := s.claim(t.Context(), 10, time.Hour)
	require.NoError(t, err)
	assert.Empty(t, leased)

	s.end(1, 500, ids[0])
	s.end(1, 204, ids[1])
	assert.Equal(t, ids[:1], s.find(Search{Status: Pending}, 10))

	s.end(2, 500, ids...)
	assert.Equal(t, ids[:1], s.find(Search{Status: Dead}, 10))
	assert.Equal(t, ids[1:], s.find(Search{Status: Delivered}, 10))
}

func TestPagesOfAnySizeListEachNotificationOnce(t *testing.T) {
	s := setup(t)
	all, by := s.queued(12), map[Status][]ID{}
	for i, each := range all {
		status := Statuses[i*i/3%3] // so that a transfer's two are sometimes alike, and sometimes not
		by[status] = append(by[status], each)
	}
	s.end(0, 204, by[Delivered]...)
	s.end(0, 500, by[Dead]...)
	by[""] = all

	require.Len(t, by, 4)
	for _, limit := range []int{1, 2, 3, 50} {
		for status, want := range by {
			assert.Equal(t, want, s.find(Search{Status: status}, limit), "%q by %d", status, limit)
		}
		assert.Equal(t, all[2:4], s.find(Search{Transfer: new(all[2].Transfer())}, limit))
	}
}

func TestNothingIsAddedWhileTheQueueIsLong(t *testing.T) {
	s := setup(t)
	ids := s.queued(maxPending / 2)
	consumer, resender := &Consumer{Pool: s.pool}, Resender{Pool: s.pool, Trail: audittrail.New([]byte(key))}
	act := audit.BySystem("test").Does("notification.resend", BulkObject)

	waiting, cancel := context.WithTimeout(t.Context(), retryPause/2)
	defer cancel()
	require.ErrorIs(t, consumer.awaitRoom(waiting), context.DeadlineExceeded)
	_, err := resender.ResendOldest(t.Context(), act)
	require.ErrorIs(t, err, errQueueFull)

	s.end(0, 500, ids[:2*resentAtOnce]...) // dead letters take no room
	require.NoError(t, consumer.awaitRoom(t.Context()))
	resent, err := resender.ResendOldest(t.Context(), act)
	require.NoError(t, err)
	assert.Equal(t, resentAtOnce, resent)
	assert.Equal(t, ids[:resentAtOnce], s.find(Search{Status: Dead}, 200))
}

func TestSendersShareTheQueueAndKeepToTheirRate(t *testing.T) {
	const senders, rate = 3, 50
	s := setup(t)
	ids := s.queued(100)
	var mu sync.Mutex
	var called []string
	began := time.Now()
	gateway := gatewayOf(t, secret, time.Minute, func(_ http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		called = append(called, r.Header.Get("webhook-id"))
		assert.LessOrEqual(t, float64(len(called)), senders*rate*(time.Since(began)+3*roundEvery).Seconds())
	})
	ctx, stop := context.WithCancel(t.Context())
	var running sync.WaitGroup
	defer running.Wait()
	defer stop()
	for range senders {
		running.Go(func() {
			assert.NoError(t, Sender{Pool: s.pool, Gateway: gateway, Rate: rate, Log: slog.New(slog.DiscardHandler)}.Run(ctx))
		})
	}

	require.Eventually(t, func() bool { return len(s.find(Search{Status: Delivered}, 200)) == len(ids) }, time.Minute, roundEvery)
	mu.Lock()
	defer mu.Unlock()
	assert.Len(t, called, len(ids))
	assert.Len(t, slices.Compact(slices.Sorted(slices.Values(called))), len(ids))
}

func TestPlansMadeOnSmallTablesDoNotScanGrownOnes(t *testing.T) {
	for _, statistics := range []string{"SELECT", "VACUUM ANALYZE"} {
		t.Run(statistics, func(t *testing.T) {
			s := setup(t)
			// Fresh statistics would bring fresh plans, and hide the old ones.
			s.exec(`ALTER TABLE notification_queue SET (autovacuum_enabled = false); ALTER TABLE notified_transfers SET (autovacuum_enabled = false)`)
			s.end(0, 204, s.queued(2)[0])
			s.exec(statistics)
			s.everyStatement()
			s.exec(`INSERT INTO notified_transfers (transfer_id, sent_at) SELECT gen_random_uuid(), now() FROM generate_series(1, 3000);
				INSERT INTO notification_queue (transfer_id, kind, body) SELECT gen_random_uuid(), 'sent', '' FROM generate_series(1, 3000);
				SELECT pg_stat_force_next_flush()`)

			before := s.rowsRead()
			s.everyStatement()
			after := s.rowsRead()

			require.Greater(t, after["dead_letters"], before["dead_letters"], "reads are not being counted")
			for relation := range after {
				assert.Less(t, after[relation]-before[relation], 500, "rows read from %s", relation)
			}
		})
	}
}

func (s store) everyStatement() {
	ctx, ids := s.t.Context(), s.queued(2)
	_, err := s.claim(ctx, 10, time.Hour)
	require.NoError(s.t, err)
	s.end(1, 204, ids[0])
	s.end(1, 500, ids[1])
	for _, search := range []Search{{}, {Status: Pending}, {Status: Dead}, {Status: Delivered}, {Transfer: new(id.New[id.Transfer]())}} {
		_, _, err = search.Find(ctx, s.pool, nil, 10)
		require.NoError(s.t, err)
	}
	_, err = queries.On(s.pool).RequeueOldestDeadLetters(ctx, 10)
	require.NoError(s.t, err)
	_, err = queries.On(s.pool).CountUndeliveredNotifications(ctx, 10)
	require.NoError(s.t, err)
}

func (s store) rowsRead() (read map[string]int) {
	_, err := s.pool.Exec(s.t.Context(), `SELECT pg_stat_force_next_flush()`)
	require.NoError(s.t, err)
	require.NoError(s.t, s.owner.QueryRow(s.t.Context(), `
		SELECT json_object_agg(relname, pg_stat_get_tuples_returned(oid)) FROM pg_class WHERE relname ~ 'notifi|dead_letters'`).Scan(&read))
	return read
}
