package reconcile_test

import (
	"fmt"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

// lostOnTheWay ends the number of an account for which the simulator drops the payment unseen.
const lostOnTheWay = "0003"

func (s scene) take(file string, params opsclient.UploadStatementParams) opsclient.Statement {
	s.t.Helper()
	reply := drive.Must(s.tryUpload(file, params))(s.t)
	if reply.JSON200 != nil {
		return *reply.JSON200
	}
	require.NotNil(s.t, reply.JSON201, "%s", reply.Body)
	return *reply.JSON201
}

func (s scene) statement(id string) opsclient.Statement {
	s.t.Helper()
	reply := drive.Must(s.Ops(drive.Support).GetStatementWithResponse(s.t.Context(), id))(s.t)
	require.NotNil(s.t, reply.JSON200, "%s", reply.Body)
	return *reply.JSON200
}

func (s scene) askToWithdraw(id string) *opsclient.RequestWithdrawalReply {
	return drive.Must(s.Ops(drive.Maker).RequestWithdrawalWithResponse(s.t.Context(), id, opsclient.Withdrawal{Reason: "the wrong file"}))(s.t)
}

func (s scene) approveAsChecker(id string) {
	s.t.Helper()
	require.Equal(s.t, "200", drive.Result(s.Ops(drive.Checker).ApproveWithResponse(s.t.Context(), id)))
}

func (s scene) withdraw(id string) {
	s.t.Helper()
	asked := s.askToWithdraw(id)
	require.NotNil(s.t, asked.JSON202, "%s", asked.Body)
	s.approveAsChecker(asked.JSON202.ApprovalID)
	drive.Eventually(s.t, func(c *assert.CollectT) {
		assert.Positive(c, s.count(`SELECT count(rejudged_at) FROM statements WHERE route = $1`, s.route))
	})
}

func aCorrectedFileReplacesTheWrongOne(s scene) {
	t, paid := s.t, s.pay(20_000)
	theirs := func() int64 {
		open := s.breaks("open")
		require.Len(t, open, 1)
		return open[0].Theirs
	}

	first := s.take(csvOf(line(paid.reference, -30_000)), opsclient.UploadStatementParams{})
	assert.EqualValues(t, -30_000, theirs())

	corrected := csvOf(line(paid.reference, -21_000))
	assert.Equal(t, 1, s.take(corrected, opsclient.UploadStatementParams{DryRun: new(true)}).Preview.ReplacedLines)
	second := s.take(corrected, opsclient.UploadStatementParams{})
	assert.EqualValues(t, -21_000, theirs())
	assert.True(t, drive.Must(s.Ops(drive.Support).ListStatementLinesWithResponse(t.Context(), first.StatementID, nil))(t).JSON200.Items[0].Replaced)

	s.withdraw(second.StatementID)
	assert.EqualValues(t, -30_000, theirs(), "the line that it had replaced counts again")

	assert.Equal(t, "201 1/1/0", s.upload(csvOf(paid.line())))
	assert.Empty(t, s.breaks("open"))
}

func aWithdrawnStatementLeavesNoLineOrBreak(s scene) {
	t, from := s.t, time.Now().Add(-2*grace)
	shared, omitted := s.pay(1000), s.pay(2000)
	to := pastGrace()
	period := opsclient.UploadStatementParams{From: &from, To: &to}
	file := csvOf(shared.line(), line("stranger", 700), line("in-both", 50))
	wrong := s.take(file, period)
	s.upload(csvOf(line("in-both", 50)))
	require.ElementsMatch(t, []string{"missing_on_their_side 2000", "missing_on_our_side 700", "missing_on_our_side 50"}, told(s.breaks("open")))

	asked := s.askToWithdraw(wrong.StatementID).JSON202
	assert.Equal(t, asked.ApprovalID, s.statement(wrong.StatementID).WithdrawalID)
	assert.Contains(t, drive.Result(s.Ops(drive.Maker).ApproveWithResponse(t.Context(), asked.ApprovalID)), "403")
	assert.Len(t, s.breaks("open"), 3, "one person withdraws nothing")

	s.approveAsChecker(asked.ApprovalID)
	s.awaitBreaks("open", "missing_on_our_side 50") // which the other file has too
	assert.ElementsMatch(t, []string{"missing_on_their_side 2000 statement_withdrawn", "missing_on_our_side 700 statement_withdrawn"}, told(s.breaks("cleared")))
	assert.NotNil(t, s.statement(wrong.StatementID).WithdrawnAt)
	assert.Equal(t, "409 already_withdrawn", drive.Outcome(s.askToWithdraw(wrong.StatementID)))

	// Its period is open again, and so is the file itself.
	assert.Equal(t, "201 1/1/1", s.uploadFor(from, to, csvOf(omitted.line())))
	assert.Contains(t, told(s.breaks("open")), "missing_on_their_side 1000")
	assert.NotEqual(t, wrong.StatementID, s.take(file, period).StatementID)
}

func whatWasBookedOnAWithdrawnWordIsABreak(s scene) {
	t := s.t
	posted, pending, returned := s.send(lostOnTheWay, 3000), s.send(lostOnTheWay, 4000), s.send(lostOnTheWay, 5000)
	s.becomes(returned, "UNKNOWN awaiting_statement")
	s.resolve(returned, opsclient.OutcomePosted)
	s.becomes(posted, "UNKNOWN awaiting_statement")
	s.becomes(pending, "UNKNOWN awaiting_statement")
	wrong := s.take(csvOf(posted.line(), pending.line(), returned.line(), line(returned.reference, 5000)), opsclient.UploadStatementParams{})
	requests := map[string]string{}
	for _, effect := range wrong.Effects {
		requests[effect.TransferID] = effect.ApprovalID
	}
	s.approveAsChecker(requests[posted.id])
	s.resolve(returned, opsclient.OutcomeReturned)
	s.awaitBreaks("open")

	s.withdraw(wrong.StatementID)

	assert.ElementsMatch(t, []string{"missing_on_their_side 3000", "missing_on_their_side 5000"}, told(s.breaks("open")))
	assert.Equal(t, "409 already_decided", drive.Result(s.Ops(drive.Checker).ApproveWithResponse(t.Context(), requests[pending.id])))

	// The network never had the first, so two operators give its money back. The books then agree with what the network has.
	s.resolve(posted, opsclient.OutcomeReturned)
	s.awaitBreaks("open", "missing_on_their_side 5000")
	s.upload(csvOf(returned.line(), line(returned.reference, 5000)))
	assert.Empty(t, s.breaks("open"))
}

func aDryRunSaysWhatTheUploadThenDoes(s scene) {
	t, from := s.t, time.Now().Add(-2*grace)
	agrees, differs, unknown := s.pay(1000), s.pay(2000), s.send(lostOnTheWay, 4000)
	s.pay(3000) // which the file lacks
	elsewhere := s
	elsewhere.bankCode = bankCodeOf(0)
	onPrimary := elsewhere.pay(10)
	s.becomes(unknown, "UNKNOWN awaiting_statement")
	to := pastGrace()
	file := csvOf(line("stranger", 9000), agrees.line(), line(differs.reference, -2100), unknown.line(), onPrimary.line())
	stored := func() int {
		return s.count(`SELECT (SELECT count(*) FROM statements WHERE route = $1) + (SELECT count(*) FROM uploaded_lines WHERE route = $1)
			+ (SELECT count(*) FROM breaks WHERE route = $1) + (SELECT count(*) FROM statement_requests WHERE reference = $2)`, s.route, unknown.reference)
	}

	tried := s.take(file, opsclient.UploadStatementParams{From: &from, To: &to, DryRun: new(true)})

	require.Zero(t, stored())
	var lines, breaks []string
	for _, l := range tried.Preview.Lines {
		lines = append(lines, fmt.Sprint(l.Row, l.Amount, l.Differs))
	}
	for _, b := range tried.Preview.NewBreaks {
		breaks = append(breaks, fmt.Sprint(b.SuggestedCause, " ", b.Amount))
	}
	assert.Equal(t, []string{"2 9000 true", "3 -1000 false", "4 -2100 true", "5 -4000 false", "6 -10 true"}, lines)
	assert.Equal(t, []string{"missing_on_our_side 9000", "missing_on_their_side 3000", "amount_mismatch 100", "missing_on_our_side 10"}, breaks)
	assert.Equal(t, []opsclient.StatementEffect{{TransferID: unknown.id, Becomes: "POSTED"}}, tried.Effects)
	assert.Equal(t, []opsclient.OtherRoute{{Route: "primary", References: 1}}, tried.Preview.OtherRoutes)
	assert.Contains(t, fmt.Sprint(tried.Warnings), "belong to the route primary")

	taken := s.take(file, opsclient.UploadStatementParams{From: &from, To: &to})
	assert.Equal(t, []int{tried.Entries, tried.Matched, tried.Breaks, tried.Requests}, []int{taken.Entries, taken.Matched, taken.Breaks, taken.Requests})
	assert.Equal(t, breaks, told(s.breaks("open")))
	assert.Equal(t, unknown.id, taken.Effects[0].TransferID)
	assert.Equal(t, tried.Warnings, s.statement(taken.StatementID).Warnings)
	assert.Equal(t, taken.StatementID, s.take(file, opsclient.UploadStatementParams{From: &from, To: &to, DryRun: new(true)}).Preview.SameAsStatementID)
}

// A column that is the same in every row can be mistaken for the reference.
func aReferenceWithThousandsOfLinesCanBeWithdrawn(s scene) {
	var lines []string
	for amount := range int64(2500) {
		lines = append(lines, line("the same", amount+1))
	}
	wrong := s.take(csvOf(lines...), opsclient.UploadStatementParams{})
	s.upload(csvOf(line("the same", -5)))
	require.Len(s.t, s.breaks("open"), 1)
	assert.Equal(s.t, opsclient.BreakCauseOther, s.breaks("open")[0].SuggestedCause)

	s.withdraw(wrong.StatementID)

	assert.Equal(s.t, []string{"missing_on_our_side 5"}, told(s.breaks("open")))
}

func aStatementListsItsLinesAndCountsThoseInBreaks(s scene) {
	t, paid := s.t, s.pay(1000)
	first := s.take(csvOf(line("z", 1), line("y", 2)), opsclient.UploadStatementParams{})
	second := s.take(csvOf(line("z", 1), paid.line(), line("y", 2)), opsclient.UploadStatementParams{})
	assert.Equal(t, []int{2, 2, 0, 2}, []int{first.Breaks, first.LinesInBreaks, second.Breaks, second.LinesInBreaks})

	var lines []string
	for params := (opsclient.ListStatementLinesParams{Limit: new(2)}); ; {
		page := drive.Must(s.Ops(drive.Support).ListStatementLinesWithResponse(t.Context(), second.StatementID, &params))(t)
		require.NotNil(t, page.JSON200, "%s", page.Body)
		for _, l := range page.JSON200.Items {
			lines = append(lines, fmt.Sprint(l.Row, " ", l.Reference, " ", l.BreakID != ""))
		}
		if params.Cursor = page.JSON200.NextCursor; params.Cursor == nil {
			break
		}
	}
	assert.Equal(t, []string{"2 z true", "3 " + paid.reference + " false", "4 y true"}, lines)

	s.upload(csvOf(line("z", -1)))
	assert.Equal(t, 1, s.statement(second.StatementID).LinesInBreaks)
}
