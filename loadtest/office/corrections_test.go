package office_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func TestTenApprovedReversalsGiveTheMoneyBackOnce(t *testing.T) {
	s := shared(t)
	from, to := s.NewCustomer(1000), s.NewCustomer(5000)
	transfer := from.Pay(to, 300).TransferID
	approvals := make([]string, 10)
	for i := range approvals {
		approvals[i] = s.reversal(transfer)
	}
	assert.Equal(t, "403 maker_checker_violation", drive.Result(s.Ops(drive.Maker).ApproveWithResponse(t.Context(), approvals[0])))
	assert.Equal(t, []int64{700, 5300}, balances(from, to))

	replies := drive.Race(t, 10, func(i int) (*opsclient.ApproveReply, error) {
		return s.Ops(drive.Checker).ApproveWithResponse(t.Context(), approvals[i])
	})

	assert.Equal(t, map[string]int{"200": 1, "409 already_reversed": 9}, drive.Tally(replies))
	statuses := map[string]int{}
	for _, approval := range approvals {
		statuses[s.statusOf(approval)]++
	}
	assert.Equal(t, map[string]int{"approved": 1, "obsolete": 9}, statuses)
	assert.Equal(t, []int64{1000, 5000}, balances(from, to))
	assert.Equal(t, "409 already_reversed", drive.Outcome(s.askToReverse(transfer, "one more")))
	s.becomes(transfer, "REVERSED")
	s.CheckBooks()
}

func TestAReversalThatTheRecipientCannotCoverChangesNothing(t *testing.T) {
	s := shared(t)
	from, to := s.NewCustomer(1000), s.NewCustomer(0)
	transfer := from.Pay(to, 300).TransferID
	spent := to.Pay(from, 1).TransferID
	approval := s.askToReverse(transfer, transfer).JSON202.ApprovalID

	assert.Equal(t, "422 insufficient_funds", s.approve(approval))
	assert.Equal(t, "pending", s.statusOf(approval))
	assert.Equal(t, []int64{701, 299}, balances(from, to))

	require.NoError(t, s.Fund(t.Context(), to.AccountID, 1))
	assert.Equal(t, "200", s.approve(approval))
	assert.Equal(t, "200", s.approve(approval))
	assert.Equal(t, []int64{1001, 0}, balances(from, to))
	assert.Equal(t, approval, s.askToReverse(transfer, transfer).JSON202.ApprovalID, "a replay")
	assert.Equal(t, "409 idempotency_key_reused", drive.Outcome(s.askToReverse(spent, transfer)))
	assert.Equal(t, "409 not_resolvable", drive.Outcome(s.askToResolve(spent, opsclient.OutcomeReturned)))
	assert.Equal(t, "409 not_reversible", drive.Outcome(s.askToReverse(drive.TransferIn(to.Send("key", to.Request(from.Destination(), 1))).TransferID, "failed")))
}

func TestARecallIsNotDoneUntilTheMoneyIsBack(t *testing.T) {
	s := shared(t)
	from := s.NewCustomer(1000)
	const bank = "011"
	transfer := s.sendAbroad(from, bank, "5555")
	s.becomes(transfer, "POSTED")
	first, second := s.reversal(transfer), s.reversal(transfer)
	require.NoError(t, s.SetBankMode(t.Context(), bank, "hang"))

	approved := drive.Must(s.Ops(drive.Checker).ApproveWithResponse(t.Context(), first))(t)

	require.Equal(t, "202", drive.Outcome(approved))
	assert.Equal(t, "409 recall_in_progress", s.approve(second))
	s.becomes(transfer, "POSTED unknown")
	assert.Equal(t, "unknown", drive.Must(s.Ops(drive.Support).GetRecallWithResponse(t.Context(), approved.JSON202.RecallID))(t).JSON200.Status)
	assert.Equal(t, "unknown", drive.Must(from.Write().GetTransferWithResponse(t.Context(), transfer, nil))(t).JSON200.RecallStatus)
	assert.Equal(t, "202", s.approve(first))
	assert.Equal(t, []int64{700}, balances(from))

	require.NoError(t, s.SetBankMode(t.Context(), bank, "normal"))
	assert.Nil(t, s.becomes(transfer, "REVERSED returned").NextActionAt)
	assert.Equal(t, "200", s.approve(first))
	assert.Equal(t, []int64{1000}, balances(from))
	s.CheckBooks()
}

func TestARecallCanBeRefusedOrGoUnanswered(t *testing.T) {
	s := shared(t)
	from := s.NewCustomer(1000)
	refused, silent := s.sendAbroad(from, "088", "0009"), s.sendAbroad(from, "088", "0010")
	s.becomes(refused, "POSTED")
	s.becomes(silent, "POSTED")
	approval := s.reversal(refused)

	require.Equal(t, "202", s.approve(approval))
	require.Equal(t, "202", s.approve(s.reversal(silent)))

	assert.Nil(t, s.becomes(refused, "POSTED refused").NextActionAt)
	assert.Equal(t, "409 recall_refused", s.approve(approval))
	assert.Equal(t, "202", s.approve(s.reversal(refused)), "it can be asked again")
	s.becomes(silent, "REVERSED returned")
	assert.Equal(t, []int64{700}, balances(from))
}

func TestTwoOperatorsEndAnUnknown(t *testing.T) {
	s := shared(t)
	from := s.NewCustomer(1000)
	const hanging = "003"
	paid, lost := s.sendAbroad(from, hanging, "5555"), s.sendAbroad(from, hanging, "5555")
	s.becomes(paid, "UNKNOWN")
	s.becomes(lost, "UNKNOWN")
	assert.Equal(t, "409 not_resolvable", drive.Outcome(s.askToResolve(paid, opsclient.OutcomeReturned)))
	assert.Equal(t, "409 not_reversible", drive.Outcome(s.askToReverse(paid, paid)))
	overtaken := s.askToResolve(paid, opsclient.OutcomePosted).JSON202.ApprovalID
	stale := s.askToResolve(lost, opsclient.OutcomeFailed).JSON202.ApprovalID
	assert.Equal(t, "409 still_open", drive.Result(s.Ops(drive.Maker).DismissAttentionWithResponse(t.Context(), lost)))

	s.resolve(paid, opsclient.OutcomePosted)
	s.resolve(lost, opsclient.OutcomeFailed)

	assert.Equal(t, "409 not_resolvable", s.approve(overtaken))
	assert.Equal(t, "409 not_resolvable", s.approve(stale), "it was asked of an UNKNOWN transfer, and this one has FAILED")
	s.becomes(paid, "POSTED")
	s.becomes(lost, "FAILED")
	assert.Equal(t, []int64{700, 700, 300}, append(balances(from), from.Account().LedgerBalance, from.UsedToday()))
	s.CheckBooks()
}

func TestAPaymentFoundLateIsTakenFromTheSenderOrLent(t *testing.T) {
	s := shared(t)
	shop := s.NewCustomer(0)
	for spent, want := range map[int64]struct{ left, lent int64 }{100: {600, 0}, 900: {0, 200}, 1000: {0, 300}} {
		from := s.NewCustomer(1000)
		transfer := s.sendAbroad(from, "088", "0001")
		s.becomes(transfer, "FAILED")
		from.Pay(shop, spent)
		if spent == 1000 {
			require.Equal(t, "200", drive.Result(s.Ops(drive.Maker).CloseAccountWithResponse(t.Context(), from.AccountID)))
		}

		s.resolve(transfer, opsclient.OutcomePosted)

		assert.Equal(t, want.lent, s.becomes(transfer, "POSTED").Receivable)
		assert.Equal(t, []int64{want.left}, balances(from))
		s.CheckBooks()
		s.resolve(transfer, opsclient.OutcomeReturned)
		assert.Equal(t, []int64{1000 - spent}, balances(from), "a return repays what was lent")
	}
	s.CheckBooks()
}

func TestAJobIsSwitchedForEveryWorkerByAnAdmin(t *testing.T) {
	s := shared(t)
	const name = "forget_addresses"
	ledger, admin := s.Ledger(), s.Ops(drive.Maker)
	count := func() (rows int) {
		require.NoError(t, ledger.QueryRow(t.Context(), `SELECT count(*) FROM address_velocity WHERE rule = 'drained'`).Scan(&rows))
		return rows
	}
	assert.Equal(t, "403 forbidden", drive.Result(s.Ops(drive.Support).DisableJobWithResponse(t.Context(), name)))
	assert.Equal(t, "404 not_found", drive.Result(admin.DisableJobWithResponse(t.Context(), "nothing")))
	drive.Eventually(t, func(c *assert.CollectT) {
		assert.False(c, drive.Must(admin.DisableJobWithResponse(t.Context(), name))(t).JSON200.Running)
	})
	drive.Must(ledger.Exec(t.Context(), `INSERT INTO address_velocity VALUES (now() - interval '1 s', '192.0.2.1', 'drained')`))(t)
	drive.Must(ledger.Exec(t.Context(), `UPDATE jobs SET due_at = now() - interval '1 day' WHERE name = $1`, name))(t)
	assert.Equal(t, "403 forbidden", drive.Result(s.Ops(drive.Support).RunJobWithResponse(t.Context(), name)))
	assert.Equal(t, 1, count())

	asked := drive.Must(admin.RunJobWithResponse(t.Context(), name))(t).JSON200
	assert.True(t, asked.RunsOnce && !asked.Enabled)
	drive.Eventually(t, func(c *assert.CollectT) {
		var ended bool
		require.NoError(c, ledger.QueryRow(t.Context(), `SELECT NOT enabled AND once_after_fence IS NULL FROM jobs WHERE name = $1`, name).Scan(&ended))
		assert.True(c, ended)
	})
	assert.Zero(t, count())
	var audited int
	require.NoError(t, ledger.QueryRow(t.Context(), `SELECT count(*) FROM audit_events
		WHERE action = 'job.run' AND details ->> 'job' = $1 AND details ->> 'enabled' = 'false'`, name).Scan(&audited))
	assert.Equal(t, 1, audited)
	drive.Must(ledger.Exec(t.Context(), `INSERT INTO address_velocity VALUES (now() - interval '1 s', '192.0.2.1', 'drained')`))(t)
	drive.Must(ledger.Exec(t.Context(), `UPDATE jobs SET due_at = now() - interval '1 day' WHERE name = $1`, name))(t)
	assert.Equal(t, 1, count())

	require.Equal(t, "200", drive.Result(admin.EnableJobWithResponse(t.Context(), name)))

	drive.Eventually(t, func(c *assert.CollectT) { assert.Zero(c, count(), "the missed run is made up") })
	drive.Eventually(t, func(c *assert.CollectT) {
		assert.Regexp(c, `wonjang_job_last_success_timestamp_seconds\{name="`+name+`"\} [1-9]`, drive.Metrics(c, s.Addresses.WriteMetrics))
	})
}
