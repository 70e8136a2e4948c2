// Package rail_test sends money between the running bank and the network simulator.
package rail_test

import (
	"crypto/rand"
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func TestMain(m *testing.M) {
	_ = flag.Set("test.parallel", "6") // these tests mostly wait for time limits to pass
	testbed.Main(m)
}

type scene struct {
	drive.Bank
	t *testing.T
}

// shared returns the sandbox as `make run` starts it. A test that changes a bank's mode has that bank to itself.
func shared(t *testing.T) scene {
	t.Helper()
	t.Parallel()
	return scene{drive.On(t, testbed.SharedBank(t)), t}
}

func own(t *testing.T, edit func(*sandbox.NetworkFile)) scene {
	t.Helper()
	t.Parallel()
	return scene{drive.On(t, testbed.NewBank(t, edit)), t}
}

// sending is one transfer of 300 won, by a customer who had 1,000.
type sending struct {
	scene
	from     *drive.Customer
	key      string
	request  writeclient.TransferRequest
	answered chan *writeclient.CreateTransferReply // nil if the connection was lost
}

func (s scene) prepare(bankCode, lastDigits string) *sending {
	from := s.NewCustomer(1000)
	request := from.Request(writeclient.Destination{BankCode: bankCode, AccountNumber: "110-123-45" + lastDigits}, 300)
	request.Memo = `<점심> & "🍜"`
	return &sending{s, from, rand.Text(), request, make(chan *writeclient.CreateTransferReply, 1)}
}

// start posts the transfer once, and does not wait for the answer.
func (s *sending) start() *sending {
	go func() {
		reply, _ := s.from.TrySend(s.key, s.request)
		s.answered <- reply
	}()
	return s
}

func (s scene) send(bankCode, lastDigits string) *sending {
	return s.prepare(bankCode, lastDigits).start()
}

// id waits until the transfer has committed.
func (s *sending) id() (id string) {
	s.t.Helper()
	drive.Eventually(s.t, func(c *assert.CollectT) {
		list, err := s.from.Write().ListTransfersWithResponse(s.t.Context(), nil)
		require.NoError(c, err)
		require.NotNil(c, list.JSON200)
		require.Len(c, list.JSON200.Items, 1)
		id = list.JSON200.Items[0].TransferID
	})
	return id
}

func words(parts ...string) string {
	return strings.Join(strings.Fields(strings.Join(parts, " ")), " ")
}

// becomes waits until an operator sees a status, a FAILED transfer's reason, and any call for attention.
func (s *sending) becomes(want string) (seen opsclient.Transfer) {
	s.t.Helper()
	id := s.id()
	drive.Eventually(s.t, func(c *assert.CollectT) {
		read, err := s.Ops(drive.Support).GetTransferWithResponse(s.t.Context(), id)
		require.NoError(c, err)
		require.NotNil(c, read.JSON200)
		if seen = *read.JSON200; seen.Status != "FAILED" {
			seen.Reason = ""
		}
		assert.Equal(c, want, words(seen.Status, seen.Reason, seen.Attention), "to %v", s.request.Destination)
	})
	return seen
}

// ends waits for an ending, and holds the balances, the limit usage and the network's
// own books to it. The network's side is "route times_received/times_settled" for each attempt.
func (s *sending) ends(want, atTheNetwork string) {
	s.t.Helper()
	seen := s.becomes(want)
	account := s.from.Account()
	expected := map[string][3]int64{
		"UNKNOWN": {1000, 700, 300}, "POSTED": {700, 700, 300}, "FAILED": {1000, 1000, 0}, "REVERSED": {1000, 1000, 300},
	}[seen.Status]
	assert.Equal(s.t, expected, [3]int64{account.LedgerBalance, account.AvailableBalance, s.from.UsedToday()}, "balance, available and usage when %s", want)
	assert.Equal(s.t, account.AvailableBalance, s.from.Balance(account.Version).AvailableBalance)

	var attempts []string
	for _, p := range drive.Must(s.NetworkPayments(s.t.Context()))(s.t) {
		if p.TransferID == seen.TransferID {
			assert.EqualValues(s.t, 300, p.Amount)
			attempts = append(attempts, fmt.Sprintf("%s %d/%d", p.Route, p.TimesReceived, p.TimesSettled))
		}
	}
	assert.Equal(s.t, atTheNetwork, strings.Join(attempts, ", "), "to %v", s.request.Destination)
}

func (s *sending) timeline() []opsclient.TimelineItem {
	s.t.Helper()
	read := drive.Must(s.Ops(drive.Support).GetTimelineWithResponse(s.t.Context(), s.id()))(s.t)
	require.Equal(s.t, "200", drive.Outcome(read))
	return read.JSON200.Items
}

// story is the timeline, with the members that say what happened.
func (s *sending) story() (lines []string) {
	s.t.Helper()
	for _, item := range s.timeline() {
		if item.Kind == "notification" { // which follow in their own time
			continue
		}
		line := item.Kind
		for _, member := range []string{"status", "action", "route", "outcome", "code", "failure_point", "transaction_kind"} {
			text, _ := item.AdditionalProperties[member].(string)
			line = words(line, text)
		}
		lines = append(lines, line)
	}
	return lines
}
