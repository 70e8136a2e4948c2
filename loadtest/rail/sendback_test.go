package rail_test

import (
	"crypto/rand"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

// credited is a credit of 300 won, to a customer who had 1,000.
type credited struct {
	scene
	to            *drive.Customer
	id, reference string
}

// takeCredit ends the credit's reference with the digits that tell the simulator what to do with its return.
func (s scene) takeCredit(bankCode, lastDigits string) credited {
	c := credited{scene: s, to: s.NewCustomer(1000), reference: rand.Text() + lastDigits}
	c.id = s.TakeCredit(sandboxclient.NetworkCredit{AccountNumber: c.to.AccountNumber, Amount: 300, Reference: c.reference, BankCode: bankCode, SenderName: "Kim Minsu"})
	return c
}

func (c credited) ask() (approval string) {
	c.t.Helper()
	asked := c.AskToSendBack(c.id)
	require.NotNil(c.t, asked.JSON202, "%s", asked.Body)
	return asked.JSON202.ApprovalID
}

func (c credited) approve(approval string) string {
	return drive.Result(c.Ops(drive.Checker).ApproveWithResponse(c.t.Context(), approval))
}

// startSendingBack does not wait for the approval's answer.
func (c credited) startSendingBack() {
	approval := c.ask()
	go c.approve(approval)
}

// ends waits until the credit's send-backs stand as wanted, and holds the customer's money and the network's books to that.
func (c credited) ends(want, atTheNetwork string) (last opsclient.Transfer) {
	c.t.Helper()
	drive.Eventually(c.t, func(collect *assert.CollectT) {
		var all []string
		for _, each := range c.read(c.id).SendBacks {
			last = c.read(each.TransferID)
			all = append(all, words(last.Status, each.Reason, last.Attention))
		}
		assert.Equal(collect, want, strings.Join(all, ", "))
	})
	account := c.to.Account()
	expected := map[string][2]int64{"UNKNOWN": {1300, 1000}, "POSTED": {1000, 1000}, "FAILED": {1300, 1300}, "REVERSED": {1300, 1300}}[last.Status]
	assert.Equal(c.t, expected, [2]int64{account.LedgerBalance, account.AvailableBalance}, want)
	assert.Zero(c.t, c.to.UsedToday())
	var returns []string
	for _, p := range drive.Must(c.NetworkPayments(c.t.Context()))(c.t) {
		if p.SendsBack == c.reference {
			returns = append(returns, fmt.Sprintf("%s %d %d/%d", p.Route, p.Amount, p.TimesReceived, p.TimesSettled))
		}
	}
	assert.Equal(c.t, atTheNetwork, strings.Join(returns, ", "))
	return last
}

func (s scene) read(transfer string) opsclient.Transfer {
	return *drive.Must(s.Ops(drive.Maker).GetTransferWithResponse(s.t.Context(), transfer))(s.t).JSON200
}

func TestACreditGoesBackOnceHoweverManyAsk(t *testing.T) {
	s := shared(t)
	c := s.takeCredit("088", "0000")
	requests := make([]string, 8)
	for i := range requests {
		requests[i] = c.ask()
	}
	assert.Equal(t, "403 maker_checker_violation", drive.Result(s.Ops(drive.Maker).ApproveWithResponse(t.Context(), requests[0])))

	outcomes := map[string]int{}
	for _, outcome := range drive.Race(t, len(requests), func(i int) (string, error) { return c.approve(requests[i]), nil }) {
		outcomes[outcome]++
	}
	assert.Equal(t, map[string]int{"200": 1, "409 already_sent_back": 7}, outcomes)
	sentBack := c.ends("POSTED", "primary 300 1/1")
	assert.Equal(t, "send_back "+c.id+" Kim Minsu", words(sentBack.Rail, sentBack.OriginalID, sentBack.To.Name))
	assert.Equal(t, "409 already_sent_back", drive.Outcome(s.AskToSendBack(c.id)))
	assert.Equal(t, "409 not_returnable", drive.Outcome(s.AskToSendBack(sentBack.TransferID)))

	latest := drive.Must(c.to.Read().ListTransactionsWithResponse(t.Context(), c.to.AccountID, nil))(t).JSON200.Items[0]
	assert.Equal(t, "send_back debit 300 Kim Minsu", fmt.Sprintf("%s %s %d %s", latest.Kind, latest.Direction, latest.Amount, latest.Counterparty.Name))
	drive.Eventually(t, func(collect *assert.CollectT) {
		told := s.Inbox.Read(c.to.CustomerID, sentBack.TransferID).Items
		require.Len(collect, told, 1)
		assert.Equal(collect, "transfer.sent", told[0].Type)
	})
}

func TestASendBackEndsAsTheNetworkSays(t *testing.T) {
	testbed.Slow(t)
	s := shared(t)
	endings := map[string][2]string{
		"0001": {"FAILED rail_rejected", "primary 300 1/0"},
		"0002": {"POSTED", "primary 300 1/1"},
		"0003": {"FAILED not_processed", "primary 300 1/0"},
		"0005": {"POSTED", "primary 300 1/1"},
		"0006": {"REVERSED", "primary 300 1/1"},
		"0011": {"UNKNOWN inconclusive", "primary 300 1/1"},
	}
	credits := map[string]credited{}
	for digits := range endings {
		credits[digits] = s.takeCredit("081", digits)
		credits[digits].startSendingBack()
	}
	for digits, want := range endings {
		credits[digits].ends(want[0], want[1])
	}

	refused, inDoubt := credits["0001"], credits["0011"]
	assert.Equal(t, "200", refused.approve(refused.ask()), "a refusal leaves it free to be sent again")
	refused.ends("FAILED rail_rejected, FAILED rail_rejected", "primary 300 1/0, primary 300 1/0")

	assert.Equal(t, "409 already_sent_back", drive.Outcome(s.AskToSendBack(inDoubt.id)))
	resolution := drive.Must(s.Ops(drive.Maker).RequestResolutionWithResponse(t.Context(), s.read(inDoubt.id).SendBacks[0].TransferID,
		&opsclient.RequestResolutionParams{IdempotencyKey: rand.Text()}, opsclient.Resolution{Outcome: "posted", Reason: "The network's letter"}))(t)
	assert.Equal(t, "200", inDoubt.approve(resolution.JSON202.ApprovalID))
	inDoubt.ends("POSTED", "primary 300 1/1")
}

func TestASendBackNeedsTheMoneyAndARouteToItsBank(t *testing.T) {
	s := shared(t)
	spent := s.takeCredit("088", "0000")
	spent.to.Pay(s.NewCustomer(0), 1001)
	request := spent.ask()
	assert.Equal(t, "422 insufficient_funds", spent.approve(request))
	require.NoError(t, s.Fund(t.Context(), spent.to.AccountID, 1))
	assert.Equal(t, "200", spent.approve(request), "it stayed pending")

	assert.Equal(t, "409 cannot_send_back", drive.Outcome(s.AskToSendBack(s.takeCredit("777", "0000").id)))

	// Bank 004 refuses connections, and has an alternate route that did not bring this money.
	unreachable := s.takeCredit("004", "0000")
	assert.Equal(t, "200", unreachable.approve(unreachable.ask()))
	unreachable.ends("FAILED rail_unavailable", "")
}
