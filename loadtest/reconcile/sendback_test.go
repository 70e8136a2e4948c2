package reconcile_test

import (
	"crypto/rand"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func (s scene) askToSendBreakBack(b opsclient.Break, bankCode string) *opsclient.RequestBreakSendBackReply {
	s.t.Helper()
	return drive.Must(s.Ops(drive.Maker).RequestBreakSendBackWithResponse(s.t.Context(), b.BreakID,
		&opsclient.RequestBreakSendBackParams{IdempotencyKey: rand.Text()}, opsclient.BreakSendBack{BankCode: bankCode, Reason: "Nobody's"}))(s.t)
}

// approveSendBack waits for the transfer that approving a request starts to have a status.
func (s scene) approveSendBack(request *opsclient.Approval, status string) sent {
	s.t.Helper()
	require.NotNil(s.t, request)
	approved := drive.Must(s.Ops(drive.Checker).ApproveWithResponse(s.t.Context(), request.ApprovalID))(s.t)
	require.NotNil(s.t, approved.JSON200, "%s", approved.Body)
	t := sent{id: approved.JSON200.SendBack.TransferID, amount: request.Amount}
	t.reference = "pay_" + t.id[len("trf_"):] + "_1"
	s.becomes(t, status)
	return t
}

// whatIsSentBackMatchesTheSimulator goes on from the scene of the simulator's statements, since only its route takes credits.
func whatIsSentBackMatchesTheSimulator(s scene) {
	t, customer := s.t, s.NewCustomer(0)
	credit := func(reference, account, fault string, amount int64) sandboxclient.NetworkCredit {
		return sandboxclient.NetworkCredit{AccountNumber: account, Amount: amount, Reference: reference, Fault: fault, BankCode: s.bankCode}
	}
	for _, reference := range []string{"own-reference", "original-0012"} {
		s.approveSendBack(s.AskToSendBack(s.TakeCredit(credit(reference, customer.AccountNumber, "", 110))).JSON202, "POSTED")
	}
	inDoubt := s.approveSendBack(s.AskToSendBack(s.TakeCredit(credit("doubt-0011", customer.AccountNumber, "", 120))).JSON202, "UNKNOWN inconclusive")
	s.TakeCredit(credit("twice-0012", customer.AccountNumber, "extra_booking", 130))
	s.TakeCredit(credit("no-account", "1", "extra_booking", 140))
	drive.Must(s.SendCredit(t.Context(), credit("never-came", customer.AccountNumber, "undelivered", 150)))(t)
	pastGrace()
	s.fetch()
	s.becomes(inDoubt, "POSTED")
	require.ElementsMatch(t, []string{"duplicate 130", "missing_on_our_side 140", "missing_on_our_side 150"}, told(s.breaks("open")))

	assert.Equal(t, "400 invalid_request bank_code", drive.Outcome(s.askToSendBreakBack(s.breakUnder("never-came"), "")))
	for reference, bankCode := range map[string]string{"twice-0012": "", "no-account": "", "never-came": s.bankCode} {
		asked := s.askToSendBreakBack(s.breakUnder(reference), bankCode).JSON202
		s.approveSendBack(asked, "POSTED")
		assert.Empty(t, asked.StatementID, "the network's own statement shows it")
		assert.Equal(t, "await_send_back_line", s.breakUnder(reference).NextStep)
	}
	late := drive.Must(s.SendCredit(t.Context(), credit("never-came", customer.AccountNumber, "", 150)))(t)
	assert.Equal(t, "RJCT AM05", late.Status+" "+late.Reason, "its money has gone back")

	pastGrace()
	s.fetch()
	s.awaitBreaks("open")
	assert.Subset(t, told(s.breaks("cleared")), []string{"duplicate 130 sent_back", "missing_on_our_side 140 sent_back", "missing_on_our_side 150 sent_back"})
	assert.EqualValues(t, 130, customer.Account().LedgerBalance)

	// The other bank will not have this one, so it is a break still.
	drive.Must(s.SendCredit(t.Context(), credit("unwanted-0006", customer.AccountNumber, "undelivered", 160)))(t)
	pastGrace()
	s.fetch()
	s.approveSendBack(s.askToSendBreakBack(s.breakUnder("unwanted-0006"), s.bankCode).JSON202, "REVERSED")
	pastGrace()
	s.fetch()
	s.awaitBreaks("open", "missing_on_our_side 160")
	assert.EqualValues(t, 160, s.breakUnder("unwanted-0006").Returnable)
	s.book("unwanted-0006", "interest", 0)
	s.awaitBreaks("open")
}

func aBreakIsBookedOrSentBackAndNeverBoth(s scene) {
	t := s.t
	s.upload(csvOf(line("raced", 500), line("refused-0001", 600), line("a-fee", -70)))
	assert.Equal(t, "409 not_returnable", drive.Outcome(s.askToSendBreakBack(s.breakUnder("a-fee"), s.bankCode)))

	refused := s.askToSendBreakBack(s.breakUnder("refused-0001"), s.bankCode).JSON202
	s.approveSendBack(refused, "FAILED")
	assert.NotEmpty(t, refused.StatementID, "the approver is shown that only an upload has it")
	assert.EqualValues(t, 600, s.breakUnder("refused-0001").Returnable)

	raced := s.breakUnder("raced")
	var requests []string
	for range 3 {
		requests = append(requests, s.requestBooking(raced, "interest", 0), s.askToSendBreakBack(raced, s.bankCode).JSON202.ApprovalID)
	}
	statuses := drive.Race(t, len(requests), func(i int) (string, error) {
		return drive.Result(s.Ops(drive.Checker).ApproveWithResponse(t.Context(), requests[i]))[:3], nil
	})
	assert.ElementsMatch(t, []string{"200", "409", "409", "409", "409", "409"}, statuses)
}

func moneySentBackOnAWithdrawnWordIsABreak(s scene) {
	started := time.Now()
	s.upload(csvOf(line("invented", 800)))
	invented := s.breakUnder("invented")
	gone := s.approveSendBack(s.askToSendBreakBack(invented, s.bankCode).JSON202, "POSTED")
	s.upload(csvOf(line("invented", -800))) // under the original's reference
	s.awaitBreaks("cleared", "missing_on_our_side 800 sent_back")
	assert.Equal(s.t, 1, s.count(`SELECT count(*) FROM uploaded_lines WHERE reference = $1`, gone.reference))

	s.withdraw(invented.StatementID)
	s.awaitBreaks("open", "missing_on_their_side 800")

	// Money that comes back after its break has cleared is a break again.
	s.upload(csvOf(line("bounced", 900)))
	first := s.breakUnder("bounced")
	bounced := s.approveSendBack(s.askToSendBreakBack(first, s.bankCode).JSON202, "POSTED")
	s.upload(csvOf(line(bounced.reference, -900)))
	drive.Eventually(s.t, func(c *assert.CollectT) { assert.Equal(c, "cleared", s.reread(first).Status) })
	s.resolve(bounced, "returned")
	s.uploadFor(started.Add(-time.Minute), pastGrace(), csvOf(line(bounced.reference, 900)))
	assert.EqualValues(s.t, 900, s.breakUnder("bounced").Returnable)
}

// settlementCountsWhatWentBack closes the day. Money that no customer had is received as it is sent,
// and the 900 that came back undid both.
func (s scene) settlementCountsWhatWentBack() {
	ctx, ops := s.t.Context(), s.Ops(drive.Maker)
	var bank string
	require.NoError(s.t, s.Ledger().QueryRow(ctx, `SELECT destination_bank_code FROM transfers WHERE idempotency_key = 'bounced'`).Scan(&bank))
	today := time.Now().In(time.FixedZone("Seoul", 9*60*60)).Format(time.DateOnly)
	require.Equal(s.t, "202", drive.Result(ops.CloseDayWithResponse(ctx, today)))
	drive.Eventually(s.t, func(c *assert.CollectT) {
		figures, parts := map[string]int64{}, map[string]int64{}
		for _, day := range drive.Must(ops.ListSettlementsWithResponse(ctx, nil))(s.t).JSON200.Items { // in case midnight came in between
			require.Equal(c, "settled", day.Status)
			for _, p := range drive.Must(ops.GetSettlementWithResponse(ctx, day.Day))(s.t).JSON200.Positions {
				if p.BankCode != bank {
					continue
				}
				for figure, amount := range map[string]int64{"sent": p.Sent, "received": p.Received, "returned": p.Returned} {
					figures[figure] += amount
					listed := drive.Must(ops.ListSettlementPartsWithResponse(ctx, day.Day, &opsclient.ListSettlementPartsParams{BankCode: &bank, Figure: &figure}))(s.t)
					for _, part := range listed.JSON200.Items {
						parts[figure] += part.Amount
					}
				}
			}
		}
		assert.Equal(c, map[string]int64{"sent": 800 + 900 + 900, "received": 800 + 900, "returned": 900}, figures)
		assert.Equal(c, figures, parts)
	})
}
