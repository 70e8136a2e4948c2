package notify_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func TestAKilledWorkersCallsAreMadeAgainUnderTheirIDs(t *testing.T) {
	s := own(t)
	payer, shop := s.NewCustomer(1000), s.NewCustomer(0)
	s.awaitQuiet()
	s.restart("--roles=api,ops,relay")
	worker := drive.Must(s.AddService(t.Context(), sandbox.WriteProgram, "--roles=worker", "--push-timeout=5s"))(t)
	s.setInbox("hang")

	cutOff := send(payer, shop.Destination(), 10)
	drive.Eventually(t, func(c *assert.CollectT) { assert.Len(c, s.Inbox.Read("", cutOff).Items, 2) })
	worker.Kill()
	for _, n := range s.become("pending", cutOff, "sent", "received") {
		require.Empty(t, n.LastError, "the kill came too late")
	}
	unheard := send(payer, shop.Destination(), 20)
	s.setInbox("normal")
	for range 2 {
		drive.Must(s.AddService(t.Context(), sandbox.WriteProgram, "--roles=worker"))(t)
	}

	s.become("delivered", cutOff, "sent", "received")
	s.become("delivered", unheard, "sent", "received")
	assert.Equal(t, "received 2/1, sent 2/1", s.arrivals(cutOff))
	assert.Equal(t, "received 1/1, sent 1/1", s.arrivals(unheard))
	s.CheckBooks()
}

// Nothing here is timed. Every call that the worker may have open hangs until
// the test ends it, so whatever waited for one would never finish.
func TestAHangingGatewayHoldsUpNoTransferOrBalance(t *testing.T) {
	const openCalls = 256
	s := own(t)
	payer, shop := s.NewCustomer(1000), s.NewCustomer(0)
	s.awaitQuiet()
	s.restart("--push-timeout=30s")
	s.setInbox("hang")
	arrivedBefore := len(s.Inbox.Read("", "").Items)
	for range openCalls / 2 {
		payer.Pay(shop, 1)
	}
	drive.Eventually(t, func(c *assert.CollectT) { assert.Len(c, s.Inbox.Read("", "").Items, arrivedBefore+openCalls) })

	paid := payer.Pay(shop, 100)
	abroad := send(payer, otherBank("6789"), 200)
	s.become("pending", abroad, "sent")
	drive.Eventually(t, func(c *assert.CollectT) {
		balance := payer.Balance(0)
		assert.Equal(c, "projection", string(balance.Source))
		assert.EqualValues(c, 1000-openCalls/2-300, balance.LedgerBalance)
	})
	assert.Empty(t, s.arrivals(paid.TransferID), "it waits for a call to end")

	s.setInbox("normal")
	s.awaitQuiet()
	all := s.Inbox.Read("", "").Items
	assert.Len(t, all, arrivedBefore+openCalls+3)
	for _, n := range all {
		assert.Equal(t, 1, n.TimesAccepted, n.NotificationID)
	}
}

func TestDeadLettersAreResentWithTheBooksUnchanged(t *testing.T) {
	s := own(t)
	payer, shop, ctx := s.NewCustomer(1000), s.NewCustomer(0), t.Context()
	s.awaitQuiet()
	dies := func(tries int, lastError string) string {
		transfer := payer.Pay(shop, 10).TransferID
		for _, n := range s.become("dead", transfer, "sent", "received") {
			assert.Equal(t, []any{tries, lastError}, []any{n.Tries, n.LastError})
			assert.Nil(t, n.NextTryAt)
		}
		return transfer
	}
	s.restart("--push-backoff=10ms,20ms", "--push-url=http://"+testbed.FreeAddress(t))
	unreached := dies(3, "connection_failed")
	s.restart("--push-backoff=10ms,20ms")
	s.setInbox("fail")
	failed := dies(3, "http_503")
	s.setInbox("reject")
	rejected := dies(1, "http_422")
	s.setInbox("normal")
	drive.Eventually(t, func(c *assert.CollectT) {
		assert.Contains(c, s.metrics(c), `wonjang_notifications_undelivered{status="dead"} 6`)
	})
	assert.Len(t, s.list(t, opsclient.ListNotificationsParams{Status: new("dead")}), 6)
	assert.Equal(t, "http_503", s.timeline(failed, "notification")[0]["last_error"])
	books := s.books()

	resend := func(operator int) string {
		return drive.Outcome(drive.Must(s.Ops(operator).ResendNotificationWithResponse(ctx, idOf(failed, "sent")))(t))
	}
	assert.Equal(t, []string{"403 forbidden", "200", "409 not_dead_letter"}, []string{resend(drive.Support), resend(drive.Maker), resend(drive.Maker)})
	s.awaitQuiet()
	assert.Equal(t, "received 3/0, sent 4/1", s.arrivals(failed))
	assert.Equal(t, []string{
		"notification.resend requested", "notification.resend declined forbidden",
		"notification.resend requested", "notification.resend allowed",
		"notification.resend requested", "notification.resend declined not_dead_letter",
	}, s.operatorActs(failed))

	assert.Equal(t, "403 forbidden", drive.Outcome(drive.Must(s.Ops(drive.Support).ResendDeadLettersWithResponse(ctx))(t)))
	rest := drive.Must(s.Ops(drive.Maker).ResendDeadLettersWithResponse(ctx))(t)
	require.Equal(t, "200", drive.Outcome(rest))
	assert.Equal(t, 5, rest.JSON200.Resent)
	s.awaitQuiet()
	assert.Equal(t, "received 1/1, sent 1/1", s.arrivals(unreached))
	assert.Equal(t, "received 4/1, sent 4/1", s.arrivals(failed))
	assert.Equal(t, "received 2/1, sent 2/1", s.arrivals(rejected))
	assert.Contains(t, s.operatorActs(rejected), "notification.resend allowed")
	assert.Equal(t, books, s.books())
	s.CheckBooks()
}
