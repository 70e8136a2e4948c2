package office_test

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

// owing returns a customer with nothing left, who owes 200 of a payment of 300 that the network made after all.
func (s scene) owing() (from *drive.Customer, transfer, advance string) {
	s.t.Helper()
	from = s.NewCustomer(1000)
	transfer = s.sendAbroad(from, "088", "0001")
	s.becomes(transfer, "FAILED")
	from.Pay(s.NewCustomer(0), 900)
	s.resolve(transfer, opsclient.OutcomePosted)
	require.Equal(s.t, []string{"advance paid_late 200"}, s.outstanding(transfer))
	return from, transfer, s.itemsOf(transfer)[0].OpenItemID
}

func (s scene) itemsOf(transfer string) []opsclient.OpenItem {
	s.t.Helper()
	return drive.Must(s.Ops(drive.Support).ListOpenItemsWithResponse(s.t.Context(), &opsclient.ListOpenItemsParams{
		TransferID: &transfer, Status: new(opsclient.ListOpenItemsParamsStatusOutstanding),
	}))(s.t).JSON200.Items
}

func (s scene) outstanding(transfer string) (items []string) {
	s.t.Helper()
	for _, item := range s.itemsOf(transfer) {
		items = append(items, fmt.Sprint(item.Kind, " ", item.Cause, " ", item.Outstanding))
	}
	return items
}

func (s scene) askToCollect(item string, asked opsclient.Clearing) *opsclient.RequestCollectionReply {
	asked.Reason = "As agreed"
	return drive.Must(s.Ops(drive.Maker).RequestCollectionWithResponse(s.t.Context(), item, &opsclient.RequestCollectionParams{IdempotencyKey: rand.Text()}, asked))(s.t)
}

func (s scene) askToPlace(item string, asked opsclient.Clearing) *opsclient.RequestPlacementReply {
	asked.Reason = "It is theirs"
	return drive.Must(s.Ops(drive.Maker).RequestPlacementWithResponse(s.t.Context(), item, &opsclient.RequestPlacementParams{IdempotencyKey: rand.Text()}, asked))(s.t)
}

func (s scene) writeOff(item string, amount *int64) {
	s.t.Helper()
	asked := drive.Must(s.Ops(drive.Maker).RequestWriteOffWithResponse(s.t.Context(), item,
		&opsclient.RequestWriteOffParams{IdempotencyKey: rand.Text()}, opsclient.WriteOff{Amount: amount, Reason: "Not worth chasing"}))(s.t)
	require.Equal(s.t, "202", drive.Outcome(asked))
	require.Equal(s.t, "200", s.approve(asked.JSON202.ApprovalID))
}

func (s scene) askToDebit(c *drive.Customer, amount int64) *opsclient.RequestAdjustmentReply {
	return drive.Must(s.Ops(drive.Maker).RequestAdjustmentWithResponse(s.t.Context(), c.AccountID, &opsclient.RequestAdjustmentParams{IdempotencyKey: rand.Text()},
		opsclient.Adjustment{Amount: amount, Direction: new(opsclient.DirectionDebit), Reason: "What they owe"}))(s.t)
}

func (s scene) close(c *drive.Customer) string {
	return drive.Result(s.Ops(drive.Maker).CloseAccountWithResponse(s.t.Context(), c.AccountID))
}

// requireVerified runs the bank's own verification, as well as the tests' check of the books.
func (s scene) requireVerified() {
	s.t.Helper()
	s.CheckBooks()
	said, err := s.Command(s.t.Context(), sandbox.WriteProgram, "verify").CombinedOutput()
	require.NoError(s.t, err, "%s", said)
}

func TestAReturnGivesBackExactlyWhatTheCustomerHadPaid(t *testing.T) {
	s := shared(t)
	for _, cleared := range []struct{ collected, writtenOff int64 }{{200, 0}, {50, 0}, {0, 200}, {50, 30}} {
		from, transfer, advance := s.owing()
		require.NoError(t, s.Fund(t.Context(), from.AccountID, 5000))
		if cleared.collected > 0 {
			require.Equal(t, "200", s.approve(s.askToCollect(advance, opsclient.Clearing{Amount: &cleared.collected}).JSON202.ApprovalID))
		}
		if cleared.writtenOff > 0 {
			s.writeOff(advance, &cleared.writtenOff)
		}
		require.Equal(t, []int64{5000 - cleared.collected}, balances(from))

		s.resolve(transfer, opsclient.OutcomeReturned)

		assert.Equal(t, []int64{5100}, balances(from), "%+v", cleared)
		assert.Empty(t, s.outstanding(transfer))
		drive.Eventually(t, func(c *assert.CollectT) {
			told := map[string]int64{}
			for _, n := range s.Inbox.Read(from.CustomerID, transfer).Items {
				told[n.Type] = *cmp.Or(n.Data.Refunded, &n.Data.Amount)
			}
			assert.Equal(c, 100+cleared.collected, told["transfer.returned"])
		})
	}
	s.requireVerified()
}

func TestAnAdvanceIsNotCollectedByADebitAdjustmentOrLeftBehindByClosing(t *testing.T) {
	s := shared(t)
	from := s.NewCustomer(1000)
	savings := from.WithNewAccount("KRW", 500)
	transfer := s.sendAbroad(from, "088", "0001")
	s.becomes(transfer, "FAILED")
	from.Pay(s.NewCustomer(0), 1000)
	askedEarlier := s.askToDebit(savings, 300).JSON202.ApprovalID
	s.resolve(transfer, opsclient.OutcomePosted)
	advance := s.itemsOf(transfer)[0].OpenItemID

	assert.Equal(t, "409 advance_outstanding", s.close(from))
	assert.Equal(t, "409 advance_outstanding", drive.Outcome(s.askToDebit(savings, 300)))
	assert.Equal(t, "409 advance_outstanding", s.approve(askedEarlier))
	assert.Equal(t, "422 insufficient_funds", s.approve(s.askToCollect(advance, opsclient.Clearing{}).JSON202.ApprovalID))
	assert.Equal(t, "400 invalid_request account_id", drive.Outcome(s.askToCollect(advance, opsclient.Clearing{AccountID: &s.NewCustomer(500).AccountID})))
	assert.Equal(t, "409 not_outstanding", drive.Outcome(s.askToCollect(advance, opsclient.Clearing{Amount: new(int64(301))})))
	assert.Equal(t, "409 not_in_suspense", drive.Outcome(s.askToPlace(advance, opsclient.Clearing{})))

	collection := s.askToCollect(advance, opsclient.Clearing{AccountID: &savings.AccountID}).JSON202.ApprovalID
	assert.Equal(t, "403 maker_checker_violation", drive.Result(s.Ops(drive.Maker).ApproveWithResponse(t.Context(), collection)))
	require.Equal(t, "200", s.approve(collection))
	require.Equal(t, "200", s.close(from))
	s.resolve(transfer, opsclient.OutcomeReturned)

	require.Equal(t, []string{"suspense account_closed 300"}, s.outstanding(transfer))
	suspended := s.itemsOf(transfer)[0].OpenItemID
	assert.Equal(t, "400 invalid_request account_id", drive.Outcome(s.askToPlace(suspended, opsclient.Clearing{})))
	assert.Equal(t, "400 invalid_request account_id", drive.Outcome(s.askToPlace(suspended, opsclient.Clearing{AccountID: &s.NewCustomer(0).AccountID})))
	require.Equal(t, "200", s.approve(s.askToPlace(suspended, opsclient.Clearing{AccountID: &savings.AccountID, Amount: new(int64(299))}).JSON202.ApprovalID))
	s.writeOff(suspended, nil)
	assert.Equal(t, []int64{499}, balances(savings))
	assert.Empty(t, s.outstanding(transfer))
	placed := drive.Must(savings.Read().ListTransactionsWithResponse(t.Context(), savings.AccountID, nil))(t).JSON200.Items[0]
	assert.Equal(t, "placement", placed.Kind)
	assert.Zero(t, placed.Counterparty)
	assert.Equal(t, "409 not_reversible", drive.Outcome(s.askToReverse(placed.TransferID, rand.Text())))
	s.requireVerified()
}

func TestCollectionsThatRaceAReturnTakeAnAdvanceOnce(t *testing.T) {
	s := shared(t)
	from, transfer, advance := s.owing()
	require.NoError(t, s.Fund(t.Context(), from.AccountID, 5000))
	requests := []string{s.askToResolve(transfer, opsclient.OutcomeReturned).JSON202.ApprovalID}
	for range 7 {
		requests = append(requests, s.askToCollect(advance, opsclient.Clearing{Amount: new(int64(80))}).JSON202.ApprovalID)
	}
	slices.Reverse(requests)

	replies := drive.Race(t, len(requests), func(i int) (*opsclient.ApproveReply, error) {
		return s.Ops(drive.Checker).ApproveWithResponse(t.Context(), requests[i])
	})

	assert.GreaterOrEqual(t, drive.Tally(replies)["409 not_outstanding"], 5)
	assert.Equal(t, []int64{5100}, balances(from))
	s.CheckBooks()
}
