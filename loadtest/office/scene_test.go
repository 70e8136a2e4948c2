// Package office_test has operators correct and settle a running bank.
package office_test

import (
	"crypto/rand"
	"flag"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func TestMain(m *testing.M) {
	_ = flag.Set("test.parallel", "8") // these tests mostly wait for the network
	testbed.Main(m)
}

type scene struct {
	drive.Bank
	t *testing.T
}

func shared(t *testing.T) scene {
	t.Helper()
	t.Parallel()
	return scene{drive.On(t, testbed.SharedBank(t)), t}
}

// sendAbroad sends 300 won to an account whose last digits choose what the network does.
func (s scene) sendAbroad(from *drive.Customer, bankCode, lastDigits string) string {
	s.t.Helper()
	sent := drive.TransferIn(from.Send(rand.Text(), from.Request(writeclient.Destination{BankCode: bankCode, AccountNumber: "110123" + lastDigits}, 300)))
	require.NotNil(s.t, sent)
	return sent.TransferID
}

// becomes waits until an operator sees a status, and that of any recall.
func (s scene) becomes(transfer, want string) (seen opsclient.Transfer) {
	s.t.Helper()
	drive.Eventually(s.t, func(c *assert.CollectT) {
		read, err := s.Ops(drive.Support).GetTransferWithResponse(s.t.Context(), transfer)
		require.Equal(c, "200", drive.Result(read, err))
		seen = *read.JSON200
		assert.Equal(c, want, strings.TrimSpace(seen.Status+" "+seen.RecallStatus))
	})
	return seen
}

func (s scene) askToReverse(transfer, key string) *opsclient.RequestReversalReply {
	s.t.Helper()
	return drive.Must(s.Ops(drive.Maker).RequestReversalWithResponse(s.t.Context(), transfer,
		&opsclient.RequestReversalParams{IdempotencyKey: key}, opsclient.Reversal{Reason: "Sent twice"}))(s.t)
}

func (s scene) reversal(transfer string) string {
	s.t.Helper()
	asked := s.askToReverse(transfer, rand.Text())
	require.Equal(s.t, "202", drive.Outcome(asked))
	return asked.JSON202.ApprovalID
}

func (s scene) askToResolve(transfer string, outcome opsclient.Outcome) *opsclient.RequestResolutionReply {
	s.t.Helper()
	return drive.Must(s.Ops(drive.Maker).RequestResolutionWithResponse(s.t.Context(), transfer,
		&opsclient.RequestResolutionParams{IdempotencyKey: rand.Text()}, opsclient.Resolution{Outcome: outcome, Reason: "The statement says so"}))(s.t)
}

func (s scene) resolve(transfer string, outcome opsclient.Outcome) {
	s.t.Helper()
	asked := s.askToResolve(transfer, outcome)
	require.Equal(s.t, "202", drive.Outcome(asked))
	require.Equal(s.t, "200", s.approve(asked.JSON202.ApprovalID))
}

func (s scene) approve(approval string) string {
	return drive.Result(s.Ops(drive.Checker).ApproveWithResponse(s.t.Context(), approval))
}

func (s scene) statusOf(approval string) string {
	return string(drive.Must(s.Ops(drive.Support).GetApprovalWithResponse(s.t.Context(), approval))(s.t).JSON200.Status)
}

// balances are each customer's available one.
func balances(customers ...*drive.Customer) (available []int64) {
	for _, c := range customers {
		available = append(available, c.Account().AvailableBalance)
	}
	return available
}
