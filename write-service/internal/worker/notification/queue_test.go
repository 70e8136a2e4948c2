package notification

import (
	"context"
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
	owed := s.owing(1)
	ids := idsOf(owed)
	s.firstTry(503, owed...)
	for _, lease := range []time.Duration{0, time.Hour} {
		claimed, err := s.claim(t.Context(), 10, lease)
		require.NoError(t, err)
		require.Len(t, claimed, 2)
	}
	leased, err := s.claim(t.Context(), 10, time.Hour)
	require.NoError(t, err)
	assert.Empty(t, leased)

	s.end(2, 500, ids[0])
	s.end(2, 204, ids[1])
	assert.Equal(t, ids[:1], s.find(Search{Status: Pending}, 10))

	s.end(3, 500, ids...)
	assert.Equal(t, ids[:1], s.find(Search{Status: Dead}, 10))
	assert.Equal(t, ids[1:], s.find(Search{Status: Delivered}, 10))
	assert.Zero(t, s.rowsIn("notified_transfers"))
}

func TestWhatAnEarlierReleaseQueuedIsKnownOnceDelivered(t *testing.T) {
	s := setup(t)
	owed := s.owing(1)
	s.exec(`INSERT INTO notification_queue (transfer_id, kind, body, due_at) VALUES ($1, 'enrolled', '{}', now())`, owed[1].ID.Device())
	s.end(0, 204, owed[1].ID)
	assert.Equal(t, idsOf(owed[1:]), s.find(Search{Status: Delivered}, 10))
	assert.Equal(t, idsOf(owed[:1]), s.missing(owed...))
}

func TestPagesOfAnySizeListEachNotificationOnce(t *testing.T) {
	s := setup(t)
	all, groups := s.owing(60), make([][]Notification, 4)
	for i, each := range all {
		group := i * 2 / 3 % 4 // so that a device's two are sometimes alike, and sometimes not
		groups[group] = append(groups[group], each)
	}
	s.firstTry(204, groups[0]...)
	s.firstTry(422, groups[1]...)
	s.firstTry(503, groups[3][:5]...)
	for some := range slices.Chunk(groups[3][5:], 3) {
		s.bundle(some...)
	}
	require.NoError(t, s.add(t.Context(), bundlesOf(groups[2], Discarded), nil))
	s.owing(60) // newer ones, which nobody has taken up

	for _, limit := range []int{3, 200} {
		for status, want := range map[Status][]Notification{"": all, Delivered: groups[0], Dead: groups[1], Discarded: groups[2], Pending: groups[3]} {
			require.NotEmpty(t, want)
			assert.Equal(t, idsOf(want), s.find(Search{Status: status}, limit), "%q by %d", status, limit)
		}
	}
	assert.Equal(t, idsOf(all[2:4]), s.find(Search{Transfer: new(id.Transfer(all[2].ID.About))}, 1))
}

func TestNothingIsAddedWhileTheQueueIsLong(t *testing.T) {
	s := setup(t)
	s.firstTry(422, s.owing(resentAtOnce/2+1)...) // dead letters take no room
	waiting := s.bundle(slices.Repeat(s.owing(1), maxPending/2)...)
	c, resender := &consumer{Notifier: s.notifier()}, Resender{Pool: s.pool, Trail: audittrail.New([]byte(key))}
	act := audit.BySystem("test").Does("notification.resend", BulkObject)

	briefly, cancel := context.WithTimeout(t.Context(), retryPause/2)
	defer cancel()
	require.ErrorIs(t, c.awaitRoom(briefly), context.DeadlineExceeded)
	_, err := resender.ResendOldest(t.Context(), act)
	require.ErrorIs(t, err, errQueueFull)

	s.exec(`UPDATE notification_bundles SET bulk = true WHERE id = ANY ($1)`, waiting) // nor does bulk work
	require.NoError(t, c.awaitRoom(t.Context()))
	resent, err := resender.ResendOldest(t.Context(), act)
	require.NoError(t, err)
	assert.Equal(t, resentAtOnce, resent)
	assert.Len(t, s.find(Search{Status: Dead}, 200), 2)
}

func TestDeadLettersAreBoundedAndNeverTakenForDelivered(t *testing.T) {
	s := setup(t)
	owed, notifier := s.owing(4), s.notifier()
	ids := idsOf(owed)
	s.firstTry(422, owed[:6]...)
	s.firstTry(503, owed[6:]...)
	s.exec(`UPDATE notification_queue SET changed_at = now() - interval '2 hours' WHERE transfer_id IN ($1, $2)`, ids[0].Device(), ids[6].Device())
	notifier.MaxDead = 5

	for _, want := range []int{3, 0} {
		count, err := notifier.discardOld(t.Context())
		require.NoError(t, err)
		assert.Equal(t, want, count)
	}

	assert.Equal(t, []ID{ids[0], ids[1], ids[5]}, s.find(Search{Status: Discarded}, 10))
	assert.Equal(t, ids[2:5], s.find(Search{Status: Dead}, 10))
	assert.Equal(t, ids[6:], s.find(Search{Status: Pending}, 10))
	assert.Empty(t, s.missing(owed...))
	assert.Equal(t, 1, s.rowsIn("audit_events WHERE action = 'notification.discard'"))
}

// calls is a gateway that notes the id of each call.
type calls struct {
	mu  sync.Mutex
	ids []string
}

func (c *calls) note(_ http.ResponseWriter, r *http.Request) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.ids = append(c.ids, r.Header.Get("webhook-id"))
}

func (c *calls) seen() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.ids)
}

// sending runs senders until a condition holds, and then stops them.
func sending(t *testing.T, n Notifier, senders int, until func() bool) {
	t.Helper()
	ctx, stop := context.WithCancel(t.Context())
	var running sync.WaitGroup
	defer running.Wait()
	defer stop()
	for range senders {
		running.Go(func() { newSender(n).run(ctx) })
	}
	require.Eventually(t, until, time.Minute, roundEvery/2)
}

func TestSendersShareTheWorkKeepToTheirRateAndHandItOn(t *testing.T) {
	const senders, rate = 3, 50
	s, gateway := setup(t), &calls{}
	owed, notifier, began := s.owing(100), s.notifier(), time.Now()
	notifier.Rate, notifier.Gateway = rate, gatewayOf(t, secret, time.Minute, gateway.note)
	for some := range slices.Chunk(owed, 40) {
		s.bundle(some...)
	}

	sending(t, notifier, senders, func() bool { return len(gateway.seen()) > 20 })
	assert.LessOrEqual(t, float64(len(gateway.seen())), senders*rate*(time.Since(began)+2*roundEvery).Seconds())
	assert.Len(t, s.find(Search{Status: Delivered}, 200), len(gateway.seen()))
	sending(t, notifier, senders, func() bool { return len(s.find(Search{Status: Delivered}, 200)) == len(owed) })

	assert.Len(t, gateway.seen(), len(owed))
	assert.Len(t, slices.Compact(slices.Sorted(slices.Values(gateway.seen()))), len(owed))
}

func TestBulkWorkGivesWay(t *testing.T) {
	s, gateway := setup(t), &calls{}
	bulk, live, notifier := s.owing(500), s.owing(1), s.notifier()
	notifier.Rate, notifier.Gateway = 5, gatewayOf(t, secret, time.Minute, gateway.note) // the bulk would take minutes
	for i := range bulk {
		bulk[i].bulk = true
	}
	s.bundle(bulk...)
	liveComes := sync.OnceFunc(func() { s.bundle(live...) })

	sending(t, notifier, 1, func() bool {
		if len(gateway.seen()) > 0 {
			liveComes()
		}
		return slices.Contains(gateway.seen(), live[1].ID.String())
	})
	assert.Less(t, len(gateway.seen()), bundleSize)
}

func TestAFailureThatWasPaidAfterAllIsDiscardedUnsent(t *testing.T) {
	s := setup(t)
	owed, sender := s.owing(1), newSender(s.notifier())
	owed[0].superseded = true
	sender.hold(bundlesOf(owed, Pending))
	require.NoError(t, sender.record(t.Context()))

	require.Len(t, sender.live, 1)
	assert.Equal(t, owed[1].ID, sender.live[0].id)
	assert.Equal(t, idsOf(owed[:1]), s.find(Search{Status: Discarded}, 10))
}

func TestPlansMadeOnSmallTablesDoNotScanGrownOnes(t *testing.T) {
	for _, statistics := range []string{"SELECT", "VACUUM ANALYZE"} {
		t.Run(statistics, func(t *testing.T) {
			s := setup(t)
			// Fresh statistics would bring fresh plans, and hide the old ones.
			for _, table := range []string{"notification_queue", "notified_transfers", "notification_bundles"} {
				s.exec(`ALTER TABLE ` + table + ` SET (autovacuum_enabled = false)`)
			}
			s.firstTry(422, s.owing(2)...)
			s.exec(statistics)
			s.everyStatement()
			s.exec(`INSERT INTO notified_transfers (transfer_id, sent_at) SELECT gen_random_uuid(), now() FROM generate_series(1, 3000);
				INSERT INTO notification_queue (transfer_id, kind, body) SELECT gen_random_uuid(), 'sent', '' FROM generate_series(1, 3000);
				INSERT INTO notification_bundles SELECT id, id, id, at, at, NULL, 0, false, 'finished', ''
				FROM (SELECT gen_random_uuid() AS id, now() - n * interval '1 hour' AS at FROM generate_series(1, 3000) n) old;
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
	ctx, owed := s.t.Context(), s.owing(2)
	s.firstTry(503, owed[:2]...)
	s.bundle(owed[2:]...)
	_, err := s.claimBundles(ctx, false, 10, nil)
	require.NoError(s.t, err)
	_, err = s.claim(ctx, 10, time.Hour)
	require.NoError(s.t, err)
	s.end(2, 204, owed[0].ID)
	s.end(2, 500, owed[1].ID)
	for _, search := range []Search{{}, {Status: Pending}, {Status: Dead}, {Status: Delivered}, {Status: Discarded}} {
		_, _, err = search.Find(ctx, s.pool, nil, 10)
		require.NoError(s.t, err)
	}
	_, err = queries.On(s.pool).RequeueOldestDeadLetters(ctx, 10)
	require.NoError(s.t, err)
	_, err = s.count(ctx)
	require.NoError(s.t, err)
	require.NoError(s.t, s.rescheduleStranded(ctx, 2*time.Hour))
	s.consume()
}

func (s store) rowsRead() (read map[string]int) {
	_, err := s.pool.Exec(s.t.Context(), `SELECT pg_stat_force_next_flush()`)
	require.NoError(s.t, err)
	require.NoError(s.t, s.owner.QueryRow(s.t.Context(), `
		SELECT json_object_agg(relname, pg_stat_get_tuples_returned(oid)) FROM pg_class WHERE relname ~ 'notifi|bundles|dead_letters'`).Scan(&read))
	return read
}
