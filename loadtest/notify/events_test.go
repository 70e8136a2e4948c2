package notify_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ThreeDotsLabs/watermill"
	"github.com/ThreeDotsLabs/watermill/message"
	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/events"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/kafka"
)

// withoutRelay leaves events in the outbox, for a test to deal with.
const withoutRelay = "--roles=api,ops,worker"

// publish sends each event in a message of its own, spread over the partitions.
func (s scene) publish(payloads ...string) {
	s.t.Helper()
	var epoch int64
	require.NoError(s.t, s.Ledger().QueryRow(s.t.Context(), `SELECT epoch FROM ledger_state`).Scan(&epoch))
	publisher := kafka.NewPublisher(kafka.Cluster{Brokers: []string{s.Broker.Address}})
	defer publisher.Close()
	for _, payload := range payloads {
		msg := message.NewMessage(watermill.NewUUID(), fmt.Appendf(nil, `{"epoch": %d, "events": [%s]}`, epoch, payload))
		require.NoError(s.t, publisher.Publish(events.DefaultTopic, msg))
	}
}

func TestDuplicateAndReorderedEventsGiveEachNotificationOneID(t *testing.T) {
	s := own(t)
	payer, shop := s.NewCustomer(1000), s.NewCustomer(0)
	s.restart(withoutRelay)
	returned, rejected, paid := send(payer, otherBank("0006"), 10), send(payer, otherBank("0001"), 20), send(payer, shop.Destination(), 30)
	ledger := s.Ledger()
	var stored []string
	drive.Eventually(t, func(c *assert.CollectT) {
		rows, _ := ledger.Query(t.Context(), `
			SELECT payload FROM outbox_events, unnest(payloads) payload WHERE payload::json ->> 'type' = 'transfer.changed' ORDER BY id DESC`)
		stored, _ = pgx.CollectRows(rows, pgx.RowTo[string])
		assert.Contains(c, strings.Join(stored, ""), "REVERSED")
	})
	require.GreaterOrEqual(t, len(stored), 6, "a transfer to another bank has an event for each commit")
	madeUp, posted := id.New[id.Transfer]().String(), stored[slices.IndexFunc(stored, func(e string) bool { return strings.Contains(e, paid) })]

	// Newest first and twice over, among events that are not the ledger's.
	s.publish("not JSON", strings.ReplaceAll(posted, paid, madeUp), strings.ReplaceAll(posted, paid, rejected))
	s.publish(slices.Repeat(stored, 2)...)
	s.become("delivered", returned, "sent", "returned")
	s.become("delivered", rejected, "failed")
	s.become("delivered", paid, "sent", "received")
	// And once more, in order, to a process that remembers none of them.
	s.restart()
	s.publish("not JSON")
	s.awaitQuiet()

	assert.Equal(t, "returned 1/1, sent 1/1", s.arrivals(returned))
	assert.Equal(t, "failed 1/1", s.arrivals(rejected))
	assert.Equal(t, "received 1/1, sent 1/1", s.arrivals(paid))
	assert.Empty(t, s.arrivals(madeUp))
	assert.NotContains(t, s.metrics(t), "\nwonjang_notification_unreadable_messages_total 0\n")
}

// missing follows the check's pages, of two ledger transactions each.
func (s scene) missing(from, to time.Time) (ids []string) {
	s.t.Helper()
	for params := (opsclient.FindMissingNotificationsParams{From: &from, To: &to, Examine: new(2)}); ; {
		page := drive.Must(s.Ops(drive.Support).FindMissingNotificationsWithResponse(s.t.Context(), &params))(s.t)
		require.Equal(s.t, "200", drive.Outcome(page))
		assert.LessOrEqual(s.t, page.JSON200.Examined, 2)
		for _, item := range page.JSON200.Items {
			ids = append(ids, item.NotificationID)
		}
		if page.JSON200.NextCursor == nil {
			return ids
		}
		params = opsclient.FindMissingNotificationsParams{Cursor: page.JSON200.NextCursor, Examine: new(2)}
	}
}

func TestTheCheckFindsWhatLostEventsLeftUnsaidAndHasItSent(t *testing.T) {
	s := own(t)
	began := time.Now()
	payer, shop := s.NewCustomer(1000), s.NewCustomer(0)
	told := send(payer, shop.Destination(), 10)
	s.awaitQuiet()
	s.restart(withoutRelay)
	lostFrom := time.Now()
	first, second, third := send(payer, shop.Destination(), 20), send(payer, shop.Destination(), 30), send(payer, shop.Destination(), 40)
	drive.Must(s.Ledger().Exec(t.Context(), `DELETE FROM outbox_events`))(t)
	s.restart()
	s.awaitQuiet()
	books, ended := s.books(), time.Now()

	var lost []string
	for _, transfer := range []string{third, second, first} {
		lost = append(lost, idOf(transfer, "sent"), idOf(transfer, "received"))
	}
	assert.Equal(t, lost, s.missing(began, ended))
	assert.Empty(t, s.missing(began, lostFrom))
	assert.Empty(t, s.missing(ended, ended.Add(time.Hour)))
	assert.Empty(t, s.arrivals(first), "a check sends nothing")

	s.restart("--push-batch=100") // so the inbox gets them in one call
	window := &opsclient.SendMissingNotificationsParams{From: &began, To: &ended}
	assert.Equal(t, "403 forbidden", drive.Outcome(drive.Must(s.Ops(drive.Support).SendMissingNotificationsWithResponse(t.Context(), window))(t)))
	for _, found := range []int{len(lost), 0} {
		sent := drive.Must(s.Ops(drive.Maker).SendMissingNotificationsWithResponse(t.Context(), window))(t)
		require.Equal(t, "200", drive.Outcome(sent))
		assert.Len(t, sent.JSON200.Items, found)
	}
	s.awaitQuiet()

	for _, transfer := range []string{told, first, second, third} {
		assert.Equal(t, "received 1/1, sent 1/1", s.arrivals(transfer))
	}
	assert.Empty(t, s.missing(began, ended))
	assert.Contains(t, s.operatorActs(first), "notification.send_missing allowed")
	assert.Equal(t, books, s.books())
}
