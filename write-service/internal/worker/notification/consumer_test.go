package notification

import (
	"fmt"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/events"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

// page is the relay's nth message to a ledger's only partition.
func page(n int64, watermark time.Time, about ...Notification) events.Message {
	m := events.Message{Epoch: 7, Watermark: watermark, Link: events.Link{Page: n, After: fmt.Sprint("p", n-1), ID: fmt.Sprint("p", n)}}
	for _, each := range about {
		m.Events = append(m.Events, events.Event{Type: events.DeviceChanged, AggregateID: each.aggregate(), State: []byte(`{}`)})
	}
	return m
}

// consume gives each message to a new consumer, and has the gateway accept what it bundles. It returns how many that is.
func (s store) consume(messages ...events.Message) (sent int) {
	s.t.Helper()
	for _, m := range messages {
		payload, err := json.Marshal(m)
		require.NoError(s.t, err)
		c := consumer{Notifier: s.notifier(), sender: newSender(s.notifier())}
		require.NoError(s.t, c.consume(s.t.Context(), []arrival{{payload: payload}}))
		sent += int(c.sender.waiting.Load())
		require.NoError(s.t, s.finish(s.t.Context(), c.sender.heldIDs(), nil))
	}
	_, err := queries.On(s.pool).DeleteCoveredNotificationBundles(s.t.Context(), 100)
	require.NoError(s.t, err)
	return sent
}

func TestNothingIsKeptOfADeliveryAndALossStillShows(t *testing.T) {
	s := setup(t)
	ago := func(minutes time.Duration) time.Time { return time.Now().Add(-minutes * time.Minute) }
	// settle takes the period to a cut-off, with watermarks that are as late as each reading needs.
	settle := func(next int64, cutoff time.Time) {
		s.exec(`UPDATE ledger_cutoff SET announced = $1, reached = $1`, cutoff)
		for n := range int64(3) {
			s.consume(page(next+n, time.Now().Add(settleFor+900*time.Millisecond)))
		}
	}
	s.exec(`UPDATE ledger_state SET epoch = 7, partitions = 1; UPDATE outbox_chain SET page = 100`)
	told, slow, lost, afterwards := s.owingAt(2, ago(50)), s.owingAt(1, ago(39)), s.owingAt(1, ago(30)), s.owingAt(1, ago(10))

	assert.Equal(t, 4, s.consume(page(1, ago(60)), page(2, ago(59)), page(3, ago(49), told...), page(3, ago(49), told...)))
	settle(4, ago(40))
	assert.Zero(t, s.rowsIn("notification_bundles")+s.rowsIn("notification_queue")+s.rowsIn("notified_transfers"))
	assert.Equal(t, idsOf(told), s.find(Search{Status: Delivered}, 10))
	assert.Equal(t, 2, s.consume(page(7, ago(38), append(slow, told...)...)), "a commit that a watermark has overtaken is no repeat")

	s.consume(page(9, ago(29)), page(10, ago(28)), page(11, ago(9), afterwards...))
	settle(12, ago(1))
	assert.Equal(t, idsOf(lost), s.missing(told[0], told[2], slow[0], lost[0], afterwards[0]))
	assert.Equal(t, []int{2, 1}, []int{s.rowsIn("notified_periods"), s.rowsIn("notification_bundles")}, "only what no period covers is kept")
}

func TestAPeriodRestsOnlyOnAWholeChain(t *testing.T) {
	ledger := reading{epoch: 7, newestPage: 50, cutoff: nine.Add(time.Hour), now: nine.Add(time.Hour)}
	message := func(n int64) envelope {
		return envelope{Epoch: 7, Watermark: nine, Link: page(n, nine).Link, whole: true}
	}
	var begun position
	for n := range int64(3) {
		begun, _ = begun.after(message(n+5), ledger)
	}
	require.True(t, begun.Since.After(nine))
	late, old, madeUp, early := message(3), message(8), message(51), message(7)
	late.Watermark, old.Epoch, early.Watermark = ledger.now.Add(settleFor+1), 6, ledger.now.Add(time.Hour)
	for _, provesNothing := range []envelope{late, old, madeUp, early} {
		after, gap := begun.after(provesNothing, ledger)
		assert.Equal(t, begun, after)
		assert.False(t, gap)
	}

	afterLoss, gap := begun.after(message(9), ledger)
	assert.True(t, gap)
	afterNonsense, _ := begun.after(envelope{}, ledger)
	ledger.epoch, old.Epoch = 8, 8
	afterRestore, gap := begun.after(old, ledger)
	assert.False(t, gap)
	for _, broken := range []position{afterLoss, afterNonsense, afterRestore} {
		assert.Less(t, broken.Watermarks, 2)
		assert.Zero(t, broken.Cutoffs)
	}
}
