package office_test

import (
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
	"github.com/wonjang/wonjang/shared/id"
)

const hangingBank = "003"

func (s scene) adjustment(by *opsclient.ClientWithResponses, c *drive.Customer) string {
	s.t.Helper()
	asked := drive.Must(by.RequestAdjustmentWithResponse(s.t.Context(), c.AccountID,
		&opsclient.RequestAdjustmentParams{IdempotencyKey: rand.Text()}, opsclient.Adjustment{Amount: 10, Reason: "Goodwill"}))(s.t)
	require.Equal(s.t, "202", drive.Outcome(asked))
	return asked.JSON202.ApprovalID
}

func (s scene) withdraw(approval string) string {
	return drive.Result(s.Ops(drive.Maker).WithdrawApprovalWithResponse(s.t.Context(), approval))
}

func (s scene) closeAccount(c *drive.Customer) {
	s.t.Helper()
	require.Equal(s.t, "200", drive.Result(s.Ops(drive.Maker).CloseAccountWithResponse(s.t.Context(), c.AccountID)))
}

// lapse waits until each request has become obsolete for its reason, with nobody deciding it.
func (s scene) lapse(reasons map[string]string) {
	s.t.Helper()
	for approval, reason := range reasons {
		drive.Eventually(s.t, func(c *assert.CollectT) {
			read := drive.Must(s.Ops(drive.Support).GetApprovalWithResponse(s.t.Context(), approval))(s.t).JSON200
			assert.Equal(c, "obsolete "+reason, string(read.Status)+" "+read.ObsoleteReason, read.Kind)
			assert.Nil(c, read.DecidedBy)
		})
	}
}

func (s scene) audited(approval, action string) (decisions []string) {
	return drive.Column[string](s.Bank, `SELECT decision FROM audit_events WHERE object_id = $1 AND action = $2`, drive.Must(id.Parse[id.Approval](approval))(s.t), action)
}

func TestAMakerWithdrawsTheirOwnRequest(t *testing.T) {
	s := shared(t)
	c, ctx := s.NewCustomer(0), t.Context()
	approval := s.adjustment(s.Ops(drive.Maker), c)
	assert.Equal(t, "403 forbidden", drive.Result(s.Ops(drive.Checker).WithdrawApprovalWithResponse(ctx, approval)))
	assert.Equal(t, "404 not_found", s.withdraw("apr_none"))

	assert.Equal(t, []string{"200", "200"}, []string{s.withdraw(approval), s.withdraw(approval)})

	assert.Equal(t, "withdrawn", s.statusOf(approval))
	assert.Equal(t, "409 already_decided", s.approve(approval))
	assert.ElementsMatch(t, []string{"requested", "declined", "requested", "allowed", "requested", "allowed"}, s.audited(approval, "approval.withdraw"))
	admin := s.OpsWith(s.NewOperator("admin").Token)
	invited := drive.Must(admin.CreateOperatorWithResponse(ctx, opsclient.NewOperator{Name: rand.Text(), Roles: []opsclient.Role{"support"}}))(t).JSON202
	assert.Equal(t, "200", drive.Result(admin.WithdrawApprovalWithResponse(ctx, invited.ApprovalID)))

	var approved int64
	for range 20 {
		raced := s.adjustment(s.Ops(drive.Maker), c)
		answers := drive.Race(t, 2, func(i int) (string, error) { return []func(string) string{s.approve, s.withdraw}[i](raced), nil })
		require.ElementsMatch(t, []string{"200", "409 already_decided"}, answers)
		winner := slices.Index(answers, "200")
		assert.Equal(t, []string{"approved", "withdrawn"}[winner], s.statusOf(raced))
		approved += int64(1 - winner)
	}
	assert.Equal(t, []int64{10 * approved}, balances(c))
}

func TestRequestsThatCanNoLongerApplyLapseByThemselves(t *testing.T) {
	s := shared(t)
	ctx, maker, reasons := t.Context(), s.Ops(drive.Maker), map[string]string{}
	from, to, leaver := s.NewCustomer(2000), s.NewCustomer(0), s.NewCustomer(0)
	// twice has one of two like requests approved, which leaves the other nothing to do.
	twice := func(reason string, ask func() string) {
		reasons[ask()] = reason
		require.Equal(t, "200", s.approve(ask()), reason)
	}

	paid := from.Pay(to, 300).TransferID
	twice("already_reversed", func() string { return s.reversal(paid) })
	unknown := s.sendAbroad(from, hangingBank, "5555")
	s.becomes(unknown, "UNKNOWN")
	twice("not_resolvable", func() string { return s.askToResolve(unknown, opsclient.OutcomeFailed).JSON202.ApprovalID })
	credit := s.TakeCredit(sandboxclient.NetworkCredit{AccountNumber: to.AccountNumber, Amount: 50, Reference: rand.Text() + "-X"})
	twice("already_sent_back", func() string { return s.AskToSendBack(credit).JSON202.ApprovalID })
	debtor, _, advance := s.owing()
	require.NoError(t, s.Fund(ctx, debtor.AccountID, 5000))
	twice("not_outstanding", func() string { return s.askToCollect(advance, opsclient.Clearing{}).JSON202.ApprovalID })
	_, key := drive.NewKey(t)
	twice("key_enrolled", func() string {
		return drive.Must(maker.EnrolDeviceWithResponse(ctx, to.CustomerID, opsclient.NewDevice{PublicKeyPem: key}))(t).JSON202.ApprovalID
	})

	newcomer := opsclient.NewOperator{Name: rand.Text(), Roles: []opsclient.Role{"support"}}
	reasons[drive.Must(maker.CreateOperatorWithResponse(ctx, newcomer))(t).JSON202.ApprovalID] = "name_taken"
	drive.Must(s.AddOperator(ctx, newcomer))(t)

	toLeaver := s.adjustment(maker, leaver)
	reasons[toLeaver], reasons[s.reversal(from.Pay(leaver, 5).TransferID)] = "account_closed", "account_closed"
	leaver.Pay(from, 5)
	s.closeAccount(leaver)

	dismissed := s.NewOperator("operator")
	approvedAtOnce, unattended := s.adjustment(s.OpsWith(dismissed.Token), to), s.adjustment(s.OpsWith(dismissed.Token), to)
	reasons[approvedAtOnce], reasons[unattended] = "maker_disabled", "maker_disabled"
	require.Equal(t, "200", drive.Result(maker.DisableOperatorWithResponse(ctx, dismissed.OperatorID)))
	assert.Equal(t, "409 maker_disabled", s.approve(approvedAtOnce))

	// A frozen account and a lack of funds may pass.
	frozen := s.NewCustomer(0)
	live := s.reversal(from.Pay(frozen, 5).TransferID)
	frozen.Pay(from, 5)
	require.Equal(t, "200", drive.Result(maker.FreezeAccountWithResponse(ctx, frozen.AccountID)))
	last := s.NewCustomer(0)
	reasons[s.adjustment(maker, last)] = "account_closed"
	s.closeAccount(last)

	s.lapse(reasons)

	assert.Equal(t, "pending", s.statusOf(live))
	assert.Equal(t, "422 account_inactive", s.approve(toLeaver))
	assert.Equal(t, "409 already_decided", s.withdraw(toLeaver))
	assert.Equal(t, []string{"allowed"}, s.audited(unattended, "approval.lapse"))
	s.CheckBooks()
}

func TestOppositeResolutionsAreNeverBothPending(t *testing.T) {
	s := shared(t)
	from, outcomes := s.NewCustomer(1000), []opsclient.Outcome{opsclient.OutcomePosted, opsclient.OutcomeFailed}
	transfer := s.sendAbroad(from, hangingBank, "5555")
	s.becomes(transfer, "UNKNOWN")

	for range 10 {
		replies := drive.Race(t, 2, func(i int) (*opsclient.RequestResolutionReply, error) {
			return s.Ops(drive.Maker).RequestResolutionWithResponse(t.Context(), transfer,
				&opsclient.RequestResolutionParams{IdempotencyKey: rand.Text()}, opsclient.Resolution{Outcome: outcomes[i], Reason: "By telephone"})
		})
		require.Equal(t, map[string]int{"202": 1, "409 opposite_resolution_pending": 1}, drive.Tally(replies))
		winner := slices.IndexFunc(replies, func(r *opsclient.RequestResolutionReply) bool { return r.JSON202 != nil })
		assert.Contains(t, string(replies[1-winner].Body), replies[winner].JSON202.ApprovalID)
		require.Equal(t, "200", s.withdraw(replies[winner].JSON202.ApprovalID))
	}

	// An earlier release let both wait.
	earlier := s.askToResolve(transfer, opsclient.OutcomePosted).JSON202.ApprovalID
	require.Equal(t, "200", s.withdraw(earlier))
	failed := s.askToResolve(transfer, opsclient.OutcomeFailed).JSON202.ApprovalID
	drive.Must(s.Ledger().Exec(t.Context(), `UPDATE approvals SET status = 'pending', decided_at = NULL WHERE id = $1`, drive.Must(id.Parse[id.Approval](earlier))(t)))(t)
	require.Equal(t, "200", s.approve(failed))
	assert.Equal(t, "202", drive.Outcome(s.askToResolve(transfer, opsclient.OutcomePosted)))
	s.lapse(map[string]string{earlier: "not_resolvable"})
}

// win returns a claim on a transfer, won, and the reversal that it has led to.
func (s scene) win(by *drive.Customer, transfer string) (claim, approval string) {
	s.t.Helper()
	claim = s.claim(by, transfer).JSON201.ClaimID
	require.Equal(s.t, "200", s.attach(claim))
	won := drive.Must(s.Ops(drive.Maker).RecordVerdictWithResponse(s.t.Context(), claim, opsclient.Verdict{Verdict: "won", DecidedBy: "bank", Note: "By letter"}))(s.t)
	return claim, won.JSON200.ApprovalID
}

// claimIs waits until a claim stands so, and checks that it is in the queue only while its money is outstanding.
func (s scene) claimIs(claim, want string) {
	s.t.Helper()
	ops, ctx := s.Ops(drive.Support), s.t.Context()
	drive.Eventually(s.t, func(c *assert.CollectT) {
		read := drive.Must(ops.GetClaimWithResponse(ctx, claim))(s.t).JSON200
		assert.Equal(c, want, strings.Join(strings.Fields(fmt.Sprintln(read.Status, read.Repayment, read.Obstacle, read.ObsoleteReason)), " "))
	})
	params := opsclient.ListClaimsParams{Repayment: new(opsclient.ListClaimsParamsRepaymentOutstanding)}
	queue := drive.Must(ops.ListClaimsWithResponse(ctx, &params))(s.t).JSON200.Items
	assert.Equal(s.t, strings.Contains(want, "outstanding"), slices.ContainsFunc(queue, func(c opsclient.Claim) bool { return c.ClaimID == claim }), want)
}

func (s scene) closeClaim(claim, note string) string {
	return drive.Result(s.Ops(drive.Maker).CloseClaimWithResponse(s.t.Context(), claim, opsclient.Note{Note: note}))
}

func TestAWonClaimStaysInTheQueueUntilItIsRepaidOrClosed(t *testing.T) {
	s := shared(t)
	from, to, ctx := s.NewCustomer(2000), s.NewCustomer(0), t.Context()
	paid := from.Pay(to, 300).TransferID
	claim, approval := s.win(from, paid)
	s.claimIs(claim, "won outstanding awaiting_approval")
	require.Equal(t, "200", drive.Result(s.Ops(drive.Checker).RejectWithResponse(ctx, approval)))
	s.claimIs(claim, "won outstanding reversal_rejected")
	require.Equal(t, "200", s.withdraw(s.reversal(paid)))
	s.claimIs(claim, "won outstanding reversal_withdrawn")
	s.theQueuesAgree()
	require.Equal(t, "200", s.approve(s.reversal(paid)))
	s.claimIs(claim, "won repaid")
	assert.Equal(t, "409 not_outstanding", s.closeClaim(claim, "Too late"))

	spent := from.Pay(to, 300).TransferID
	to.Pay(from, 1)
	claim, approval = s.win(from, spent)
	s.claimIs(claim, "won outstanding recipient_lacks_funds")
	assert.Equal(t, "400 invalid_request note", s.closeClaim(claim, ""))
	assert.Equal(t, []string{"200", "200", "409 already_decided"}, []string{s.closeClaim(claim, "Spent"), s.closeClaim(claim, "Spent"), s.closeClaim(claim, "Other")})
	s.claimIs(claim, "won unrecovered")
	s.lapse(map[string]string{approval: "claim_closed"})
	assert.Contains(t, s.becomes(spent, "POSTED").Tell[0].En, "could not get the money back")
	from.Pay(to, 1)
	require.Equal(t, "200", s.approve(s.reversal(spent)))
	s.claimIs(claim, "won repaid")

	refused := s.sendAbroad(from, "088", "0009")
	s.becomes(refused, "POSTED")
	claim, approval = s.win(from, refused)
	require.Equal(t, "202", s.approve(approval))
	s.claimIs(claim, "won outstanding recall_refused")

	for range 8 { // closing and approving at once leave it repaid or unrecovered, and say which
		claim, approval = s.win(from, from.Pay(to, 1).TransferID)
		answers := drive.Race(t, 2, func(i int) (string, error) {
			if i == 0 {
				return s.approve(approval), nil
			}
			return s.closeClaim(claim, "Given up"), nil
		})
		s.claimIs(claim, map[string]string{"200, 409 not_outstanding": "won repaid", "409 claim_closed, 200": "won unrecovered"}[strings.Join(answers, ", ")])
	}
}

// theQueuesAgree waits for a moment at which the other tests have left the claims alone.
func (s scene) theQueuesAgree() {
	s.t.Helper()
	ops, ctx := s.Ops(drive.Support), s.t.Context()
	listed := func(params opsclient.ListClaimsParams) int64 {
		return int64(len(drive.Must(ops.ListClaimsWithResponse(ctx, &params))(s.t).JSON200.Items))
	}
	drive.Eventually(s.t, func(c *assert.CollectT) {
		unpaid := listed(opsclient.ListClaimsParams{Repayment: new(opsclient.ListClaimsParamsRepaymentOutstanding)})
		all := unpaid + listed(opsclient.ListClaimsParams{Status: new(opsclient.ClaimStatusOpen)}) + listed(opsclient.ListClaimsParams{Status: new(opsclient.ClaimStatusAwaitingVerdict)})
		queues := drive.Must(ops.GetOverviewWithResponse(ctx))(s.t).JSON200.Queues
		card := queues[slices.IndexFunc(queues, func(q opsclient.Queue) bool { return q.Name == "claims" })]
		assert.Equal(c, []int64{all, unpaid}, []int64{card.Count, card.NotRepaid})
		assert.Contains(c, drive.Metrics(c, s.Addresses.WriteMetrics), fmt.Sprintf("wonjang_queue_items{queue=\"claims\"} %d\n", all))
	})
}

func TestAClaimThatNeedsNoVerdictLeavesTheQueue(t *testing.T) {
	s := shared(t)
	from, to, leaver := s.NewCustomer(1000), s.NewCustomer(0), s.NewCustomer(0)
	paid := from.Pay(to, 300).TransferID
	reversed, closed := s.claim(from, paid).JSON201.ClaimID, s.claim(from, from.Pay(leaver, 5).TransferID).JSON201.ClaimID
	won, _ := s.win(from, from.Pay(leaver, 5).TransferID)

	require.Equal(t, "200", s.approve(s.reversal(paid)))
	leaver.Pay(to, 10)
	s.closeAccount(leaver)

	s.claimIs(reversed, "obsolete already_reversed")
	s.claimIs(closed, "obsolete account_closed")
	s.claimIs(won, "won outstanding account_closed")
	assert.Equal(t, "409 already_decided", s.attach(reversed))
	assert.Empty(t, s.claimsAgainst(to), "no operator had looked into it")
	assert.True(t, s.claim(from, paid).JSON200.Returned)
}
