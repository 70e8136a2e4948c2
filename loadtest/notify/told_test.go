package notify_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
	"github.com/wonjang/wonjang/shared/id"
)

func TestEachCustomerIsToldOfTheirOwnMoney(t *testing.T) {
	s := own(t)
	payer, shop := s.NewCustomer(1000), s.NewCustomer(0)
	returned := send(payer, otherBank("0006"), 10)
	paid := payer.Pay(shop, 20)
	send(payer, shop.Destination(), 5000)
	send(payer, otherBank("6789"), 30)
	send(payer, otherBank("0001"), 40)
	for account, amount := range map[string]int64{shop.AccountNumber: 50, "404": 60} {
		drive.Must(s.SendCredit(t.Context(), sandboxclient.NetworkCredit{AccountNumber: account, Amount: amount, Reference: rand.Text()}))(t)
	}
	s.become("delivered", returned, "sent", "returned")
	s.awaitQuiet()

	told := func(c *drive.Customer) (lines []string) {
		for _, n := range s.Inbox.Read(c.CustomerID, "").Items {
			if n.Type == "device.enrolled" {
				assert.Equal(t, c.DeviceID, n.Data.DeviceID)
				lines = append(lines, n.Type)
				continue
			}
			assert.Equal(t, c.AccountID, n.Data.AccountID)
			lines = append(lines, strings.TrimSpace(fmt.Sprint(n.Type, " ", n.Data.Amount, " ", n.Data.Rail, " ", n.Data.Reason)))
		}
		return lines
	}
	assert.ElementsMatch(t, []string{
		"device.enrolled", "transfer.received 1000 adjustment",
		"transfer.sent 10 interbank", "transfer.returned 10 interbank",
		"transfer.sent 20 internal",
		"transfer.failed 5000 internal insufficient_funds",
		"transfer.sent 30 interbank",
		"transfer.failed 40 interbank rail_rejected",
	}, told(payer))
	assert.ElementsMatch(t, []string{"device.enrolled", "transfer.received 20 internal", "transfer.received 50 incoming"}, told(shop))

	all := s.Inbox.Read("", "")
	assert.Len(t, all.Items, 11, "the bank's own accounts get none")
	assert.Zero(t, all.BadSignatures)
	assert.True(t, paid.CreatedAt.Equal(s.Inbox.Read(shop.CustomerID, paid.TransferID).Items[0].Timestamp))
	assert.ElementsMatch(t, []map[string]any{
		{"notification_id": idOf(paid.TransferID, "sent"), "notification_kind": "sent", "status": "delivered"},
		{"notification_id": idOf(paid.TransferID, "received"), "notification_kind": "received", "status": "delivered"},
	}, s.timeline(paid.TransferID, "notification"))

	// An employer is told of a batch twice, however many lines it has, and each payee of their own line.
	employer, employee := s.NewCustomer(1000), s.NewCustomer(0)
	s.AwaitBatch(employer.StartBatch(drive.Line(employee.Destination(), 1), drive.Line(otherBank("6789"), 2), drive.Line(otherBank("0001"), 4)), "done 2/1/0")
	s.awaitQuiet()
	assert.ElementsMatch(t, []string{"device.enrolled", "transfer.received 1000 adjustment", "batch.accepted 7", "batch.finished 7"}, told(employer))
	assert.ElementsMatch(t, []string{"device.enrolled", "transfer.received 1 internal"}, told(employee))
	assert.Contains(t, s.metrics(t), `wonjang_notification_tries_total{status="delivered"}`)
}

func TestABadQuestionNamesItsParameter(t *testing.T) {
	s := shared(t)
	ops, ctx, now := s.Ops(drive.Maker), t.Context(), time.Now()

	for field, params := range map[string]opsclient.ListNotificationsParams{
		"status": {Status: new("lost")}, "transfer_id": {TransferID: new("trf_1")}, "cursor": {Cursor: new("IiI")}, "limit": {Limit: new(0)},
	} {
		assert.Equal(t, "400 invalid_request "+field, drive.Outcome(drive.Must(ops.ListNotificationsWithResponse(ctx, &params))(t)))
	}
	for field, params := range map[string]opsclient.FindMissingNotificationsParams{
		"from": {From: new(now.Add(-25 * time.Hour))}, "to": {From: &now, To: new(now.Add(-time.Hour))},
		"examine": {Examine: new(2001)}, "cursor": {Cursor: new("!")},
	} {
		assert.Equal(t, "400 invalid_request "+field, drive.Outcome(drive.Must(ops.FindMissingNotificationsWithResponse(ctx, &params))(t)))
	}
	for _, unknown := range []string{"ntf_1", idOf(id.New[id.Transfer]().String(), "sent")} {
		assert.Equal(t, "404 not_found", drive.Outcome(drive.Must(ops.ResendNotificationWithResponse(ctx, unknown))(t)))
	}
	assert.Equal(t, "401 invalid_token", drive.Outcome(drive.Must(s.OpsWith("opk_nobody").ListNotificationsWithResponse(ctx, nil))(t)))
}

func TestAWorkerWithABadSettingRefusesToStart(t *testing.T) {
	s := shared(t)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	weak := filepath.Join(t.TempDir(), "weak")
	require.NoError(t, os.WriteFile(weak, []byte("whsec_c2hvcnQ="), 0o600))

	for _, flag := range []string{
		"--push-url=", "--push-url=" + testbed.FreeAddress(t), "--push-secret-file=" + weak, "--push-rate=0", "--push-batch=101", "--push-max-dead=0",
		"--push-timeout=0s", "--push-backoff=1s,0s",
	} {
		said, err := s.Command(ctx, sandbox.WriteProgram, "serve", "--roles", "worker", "--metrics-listen", testbed.FreeAddress(t), flag).CombinedOutput()
		require.Error(t, err, flag)
		name, _, _ := strings.Cut(flag, "=")
		assert.Contains(t, string(said), name)
	}
}
