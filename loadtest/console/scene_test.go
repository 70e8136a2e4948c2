// Package console_test uses the console as operators do, and the parts of the
// operator API that were made for it.
package console_test

import (
	"crypto/rand"
	"flag"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func TestMain(m *testing.M) {
	_ = flag.Set("test.parallel", "4") // some of these tests wait for the network
	testbed.Main(m)
}

type scene struct {
	drive.Bank
	t *testing.T
}

// shared returns a bank whose every notification becomes a dead letter.
func shared(t *testing.T) scene {
	t.Helper()
	t.Parallel()
	s := scene{drive.On(t, testbed.SharedBank(t)), t}
	require.NoError(t, s.Inbox.SetMode("reject"))
	return s
}

func otherBank(code, lastDigits string) writeclient.Destination {
	return writeclient.Destination{BankCode: code, AccountNumber: "00112345" + lastDigits}
}

func (s scene) named(name string, balance int64) *drive.Customer {
	return s.NewCustomers(sandboxclient.NewCustomers{Name: &name, Balance: balance})[0]
}

// send returns the id of a transfer, however it stands.
func send(from *drive.Customer, to writeclient.Destination, amount int64, memo string) string {
	request := from.Request(to, amount)
	request.Memo = memo
	return drive.TransferIn(from.Send(rand.Text(), request)).TransferID
}

func delay(from *drive.Customer, to writeclient.Destination, amount int64) string {
	request := from.Request(to, amount)
	request.ExecuteAt = new(time.Now().Add(3 * time.Hour))
	return drive.TransferIn(from.Send(rand.Text(), request)).TransferID
}

// suspect returns the customer in a session whose transfers wait for a review.
func (s scene) suspect(c *drive.Customer) *drive.Customer {
	return c.WithToken(drive.Must(c.Device().SignIn(s.t.Context(), c.Write(), "remote_control"))(s.t).Token)
}

func (s scene) adjust(c *drive.Customer, amount int64, reason string) string {
	s.t.Helper()
	asked := drive.Must(s.Ops(drive.Maker).RequestAdjustmentWithResponse(s.t.Context(), c.AccountID,
		&opsclient.RequestAdjustmentParams{IdempotencyKey: rand.Text()}, opsclient.Adjustment{Amount: amount, Reason: reason}))(s.t)
	require.Equal(s.t, "202", drive.Outcome(asked))
	return asked.JSON202.ApprovalID
}

func (s scene) transfer(operator int, id string) opsclient.Transfer {
	s.t.Helper()
	read := drive.Must(s.Ops(operator).GetTransferWithResponse(s.t.Context(), id))(s.t)
	require.Equal(s.t, "200", drive.Outcome(read))
	return *read.JSON200
}

func (s scene) becomes(id, status string) {
	s.t.Helper()
	drive.Eventually(s.t, func(c *assert.CollectT) { assert.Equal(c, status, s.transfer(drive.Support, id).Status) })
}

// audited returns the decisions that a transfer's timeline has for an operators' action.
func (s scene) audited(transfer, action string) (decisions []any) {
	s.t.Helper()
	for _, item := range drive.Must(s.Ops(drive.Support).GetTimelineWithResponse(s.t.Context(), transfer))(s.t).JSON200.Items {
		if item.AdditionalProperties["action"] == action {
			decisions = append(decisions, item.AdditionalProperties["decision"])
		}
	}
	return decisions
}
