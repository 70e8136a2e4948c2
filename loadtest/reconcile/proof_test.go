package reconcile_test

import (
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

const waiting = "UNKNOWN awaiting_statement"

func TestMoneyMovesOnlyOnProof(t *testing.T) {
	testbed.AwaitNewDay(3 * time.Minute)
	var lines, hiding, names gateway
	honouring, ignoring := gateway{honoursSince: true}, gateway{}
	refusing := gateway{refusesSince: true}
	plays := []struct {
		route   string
		gateway *gateway
		play    func(scene)
	}{
		{"lines", &lines, lines.aReferenceIsJudgedOnTheNetOfItsLines},
		{"hiding", &hiding, hiding.noUploadHidesWhatTheGatewaySays},
		{"names", &names, names.creditsAndReturnsMatchByEitherName},
		{"uploads", nil, anUploadOnlyAsks},
		{"opposing", nil, anUploadsRequestEndsLikeAnyOther},
		{"urgent", nil, anUploadEndsNoUrgentBreakAlone},
		{"holding", nil, anUploadedDebitKeepsTheHold},
		{"honouring", &honouring, honouring.aFetchWorksOnlyOnWhatIsNew},
		{"ignoring", &ignoring, ignoring.aFetchWorksOnlyOnWhatIsNew},
		{"refusing", &refusing, refusing.aFetchWorksOnlyOnWhatIsNew},
	}
	bank := testbed.NewBank(t, func(file *sandbox.NetworkFile) {
		for i, p := range plays {
			route := new(*file.Routes["alternate"])
			route.GatewayTimeout, route.CallTimeout, route.FinalityWindow = time.Second, 2*time.Second, 2100*time.Millisecond
			route.NotFound, route.Statements.Grace = "wait", grace
			if p.gateway != nil {
				p.gateway.standIn(t, route)
			}
			file.Routes[p.route], file.Institutions[bankCodeOf(i)] = route, &sandbox.NetworkInstitution{Name: p.route, Route: p.route}
		}
		file.Routes["holding"].NotFound, file.Routes["holding"].FinalityWindow = "fail", 8*time.Second
	})
	whole := scene{Bank: drive.On(t, bank), t: t}
	whole.awaitFetch(time.Time{})
	require.Equal(t, "200", drive.Result(whole.Ops(drive.Maker).DisableJobWithResponse(t.Context(), fetchJob)))

	// A fetch takes in every route's statement, so those scenes take turns.
	turn := make(chan struct{}, 1)
	t.Run("route", func(t *testing.T) {
		for i, p := range plays {
			t.Run(p.route, func(t *testing.T) {
				t.Parallel()
				if p.gateway != nil {
					turn <- struct{}{}
					defer func() { <-turn }()
				}
				on := drive.On(t, bank)
				p.play(scene{on, t, p.route, bankCodeOf(i), on.NewCustomer(1_000_000)})
			})
		}
	})
	anUploadLocksResolutionsFirst(scene{whole.Bank, t, plays[3].route, bankCodeOf(3), whole.NewCustomer(1_000_000)})
	whole.CheckBooks()
}

// unknowns returns payments that the network has made and denies, once inquiries have given up on them.
func (s scene) unknowns(amounts ...int64) []sent {
	s.t.Helper()
	all := drive.Race(s.t, len(amounts), func(i int) (sent, error) { return s.send("0008", amounts[i]), nil })
	for _, each := range all {
		s.becomes(each, waiting)
	}
	return all
}

// requests returns the approvals that are about a transfer, newest first.
func (s scene) requests(about sent) (found []opsclient.Approval, statuses string) {
	s.t.Helper()
	page := drive.Must(s.Ops(drive.Support).ListApprovalsWithResponse(s.t.Context(), &opsclient.ListApprovalsParams{Limit: new(100)}))(s.t)
	require.NotNil(s.t, page.JSON200, "%s", page.Body)
	for _, a := range page.JSON200.Items {
		if a.TransferID != nil && *a.TransferID == about.id {
			found, statuses = append(found, a), statuses+" "+string(a.Status)
		}
	}
	return found, strings.TrimSpace(statuses)
}

func (s scene) requestsAre(about sent, want string) []opsclient.Approval {
	s.t.Helper()
	found, statuses := s.requests(about)
	require.Equal(s.t, want, statuses)
	return found
}

func (s scene) approve(by int, a opsclient.Approval) string {
	return drive.Result(s.Ops(by).ApproveWithResponse(s.t.Context(), a.ApprovalID))
}

func (g *gateway) aReferenceIsJudgedOnTheNetOfItsLines(s scene) {
	t, all := s.t, s.unknowns(1000, 2000, 3000, 4000, 5000, 6000, 7000)
	paid, undone, undoneNextDay, paidAgain, pending, onlyAReversal, uploadedFirst := all[0], all[1], all[2], all[3], all[4], all[5], all[6]
	s.upload(csvOf(uploadedFirst.line()))
	g.book(today(-1), undoneNextDay.debit(booked))
	g.book(today(0), paid.debit(booked), undone.debit(booked), undone.undone(), undoneNextDay.undone(),
		paidAgain.debit(booked), paidAgain.undone(), paidAgain.debit(booked), pending.debit(`<Sts>PDNG</Sts>`), onlyAReversal.debit(reversal),
		uploadedFirst.debit(booked))
	drive.Must(s.Ledger().Exec(t.Context(), `UPDATE statement_routes SET first_day = $2::text::date WHERE route = $1`, s.route, today(-1)))(t)
	pastGrace()

	s.fetch()

	for _, each := range []sent{paid, paidAgain, uploadedFirst} {
		s.becomes(each, "POSTED")
		assert.Subset(t, s.story(each), []string{"rail rail.statement", "state POSTED statement", "posting"})
	}
	for _, each := range []sent{undone, undoneNextDay, pending, onlyAReversal} {
		assert.NotContains(t, s.story(each), "posting", each.amount)
	}
	assert.ElementsMatch(t, []string{"missing_on_their_side 2000", "missing_on_their_side 3000", "missing_on_their_side 5000", "other 0"}, told(s.breaks("open")))
	assert.EqualValues(t, 1_000_000-12_000, s.payer.Account().LedgerBalance)
	s.requestsAre(uploadedFirst, "obsolete")
}

func (g *gateway) noUploadHidesWhatTheGatewaySays(s scene) {
	t, early := s.t, time.Now().Add(-time.Minute)
	rejected, absent := s.send("0001", 10), s.pay(6000)
	s.becomes(rejected, "FAILED")
	// The bank's own list of its payments comes first, and covers the time.
	assert.Equal(t, "201 1/1/0", s.uploadFor(early, pastGrace(), csvOf(absent.line())))
	g.book(today(0), rejected.debit(booked), entry(tag("TxId", "a customer's"), 700, booked))

	s.fetch()
	want := []string{"urgent missing_on_our_side 10", "missing_on_their_side 6000", "missing_on_our_side 700"}
	require.Equal(t, want, told(s.breaks("open")))

	assert.Equal(t, "201 3/0/0", s.upload(csvOf(line(rejected.reference, 10), absent.line(), line("a customer's", -700))))
	assert.Equal(t, want, told(s.breaks("open")))

	g.book(today(0), rejected.undone(), absent.debit(booked))
	s.fetch()
	assert.Equal(t, want[2:], told(s.breaks("open")))
}

func (g *gateway) creditsAndReturnsMatchByEitherName(s scene) {
	t, alone, beside := s.t, tag("UETR", uuid.NewString()), tag("UETR", uuid.NewString())
	s.credit(tag("TxId", "daily"), today(-1), 500)
	s.credit(tag("TxId", "daily"), today(0), 500)
	s.credit(tag("EndToEndId", "theirs")+alone, today(0), 600)
	s.credit(tag("TxId", "both")+beside, today(0), 700)
	returned, other := s.pay(1000), s.pay(1000)
	uetr := tag("OrgnlUETR", g.uetrOf(t, returned))

	assert.Contains(t, s.giveBack(tag("OrgnlUETR", uuid.NewString())), "NOOR")
	assert.Contains(t, s.giveBack(tag("OrgnlTxId", other.reference)+uetr), "NOOR", "it names two payments")
	assert.Equal(t, uetr+tag("TxSts", "ACSC"), s.giveBack(uetr))
	assert.Contains(t, s.giveBack(tag("OrgnlTxId", returned.reference)), "ACSC")
	s.becomes(returned, "REVERSED")
	assert.EqualValues(t, 1_000_000+2300-1000, s.payer.Account().LedgerBalance)

	byUETR := tag("UETR", g.uetrOf(t, returned))
	g.book(today(0), entry(tag("TxId", "daily"), 500, booked), entry(tag("EndToEndId", "theirs")+alone, 600, booked), entry(beside, 700, booked),
		entry(byUETR, -1000, booked), entry(byUETR, 1000, booked), other.debit(booked))
	pastGrace()
	s.fetch()
	assert.Equal(t, []string{"missing_on_their_side 500"}, told(s.breaks("open")))

	g.book(today(0), entry(tag("TxId", "daily"), 500, booked))
	s.fetch()
	assert.Empty(t, s.breaks("open"))
}

func anUploadOnlyAsks(s scene) {
	t, all := s.t, s.unknowns(1000, 2000, 3000, 4000, 5000, 6000)
	paid, undoneLater, refused, pending, undone, cancelledLater := all[0], all[1], all[2], all[3], all[4], all[5]
	withState := func(state string, of sent) string {
		return "Date,Reference,Amount,State\n" + strings.TrimSpace(of.line()) + "," + state + "\n"
	}
	file := csvOf(paid.line(), undoneLater.line(), refused.line(), cancelledLater.line())

	first := drive.Must(s.tryUpload(file, opsclient.UploadStatementParams{}))(t)
	assert.Contains(t, string(first.Body), `"requests":4`)
	s.upload(withState("PENDING", pending))
	s.upload(camt(undone.debit(booked), undone.undone()))
	for _, each := range all {
		require.NotContains(t, s.story(each), "posting", each.amount)
	}
	s.requestsAre(pending, "")
	s.requestsAre(undone, "")
	rejection := drive.Result(s.Ops(drive.Checker).RejectWithResponse(t.Context(), s.requestsAre(refused, "pending")[0].ApprovalID))
	require.Equal(t, "200", rejection)

	// The same lines again, in the same file and in others, ask nothing twice.
	drive.Race(t, 4, func(i int) (*opsclient.UploadStatementReply, error) {
		return s.tryUpload(file+strings.Repeat("\n", i), opsclient.UploadStatementParams{})
	})
	s.requestsAre(refused, "rejected")
	asked := s.requestsAre(paid, "pending")[0]
	assert.Equal(t, "403 maker_checker_violation", s.approve(drive.Maker, asked))
	assert.Equal(t, "200", s.approve(drive.Checker, asked))
	s.becomes(paid, "POSTED")

	s.upload(camt(undoneLater.undone()))
	s.upload(withState("CANCELLED", cancelledLater))
	for _, each := range []sent{undoneLater, cancelledLater} {
		assert.Equal(t, "409 already_decided", s.approve(drive.Checker, s.requestsAre(each, "obsolete")[0]))
		assert.Subset(t, s.story(each), []string{"operator resolution.request", "operator resolution.withdraw"})
		s.becomes(each, waiting)
	}
	s.upload(camt(undoneLater.debit(booked), undoneLater.undone(), undoneLater.debit(booked)))
	s.requestsAre(undoneLater, "pending obsolete")
	assert.EqualValues(t, 999_000, s.payer.Account().LedgerBalance)
}

func anUploadsRequestEndsLikeAnyOther(s scene) {
	t, all := s.t, s.unknowns(1000, 2000)
	opposed, orphaned, maker, leaver := all[0], all[1], s.Ops(drive.Maker), s.NewOperator("operator")
	askToFail := func(key string) string {
		return drive.Result(maker.RequestResolutionWithResponse(t.Context(), opposed.id,
			&opsclient.RequestResolutionParams{IdempotencyKey: opposed.id + key}, opsclient.Resolution{Outcome: "failed", Reason: "By telephone"}))
	}
	require.Equal(t, "202", askToFail("before"))

	s.upload(csvOf(opposed.line()))

	requests := s.requestsAre(opposed, "pending obsolete")
	assert.Equal(t, "contradicted_by_statement", requests[1].ObsoleteReason)
	assert.Equal(t, "409 opposite_resolution_pending", askToFail("after"))
	require.Equal(t, "200", drive.Result(maker.WithdrawApprovalWithResponse(t.Context(), requests[0].ApprovalID)))

	drive.Must(s.OpsWith(leaver.Token).UploadStatementWithBodyWithResponse(t.Context(), &opsclient.UploadStatementParams{Route: s.route},
		"text/csv", strings.NewReader(csvOf(orphaned.line()))))(t)
	theirs := s.requestsAre(orphaned, "pending")[0]
	require.Equal(t, "200", drive.Result(maker.DisableOperatorWithResponse(t.Context(), leaver.OperatorID)))
	assert.Equal(t, "409 maker_disabled", s.approve(drive.Checker, theirs))

	// Whoever is still here can ask by uploading the line again, but not for what was withdrawn.
	s.upload(csvOf(opposed.line(), orphaned.line()))
	s.requestsAre(opposed, "withdrawn obsolete")
	s.requestsAre(orphaned, "pending obsolete")
}

func anUploadEndsNoUrgentBreakAlone(s scene) {
	t, rejected := s.t, s.send("0001", 9000)
	s.becomes(rejected, "FAILED")
	s.upload(csvOf(rejected.line()))
	require.Equal(t, "200", s.confirm(s.breaks("open")[0], "missing_on_our_side", ""))

	s.upload(csvOf(line(rejected.reference, 9000)))

	open := s.breaks("open")
	require.Equal(t, []string{"urgent uploaded_reversal 9000"}, told(open))
	assert.Equal(t, "403 maker_checker_violation", s.confirm(open[0], "uploaded_reversal", ""))
	require.Equal(t, "200", drive.Result(s.Ops(drive.Checker).ConfirmBreakWithResponse(t.Context(), open[0].BreakID, opsclient.BreakConfirmation{Cause: "uploaded_reversal"})))
	s.awaitBreaks("cleared", "urgent missing_on_our_side 9000 superseded", "urgent uploaded_reversal 9000 statement_arrived")
}

func anUploadedDebitKeepsTheHold(s scene) {
	denied := s.send("0008", 1000)

	s.upload(csvOf(denied.line()))

	s.becomes(denied, "UNKNOWN vanished") // and not FAILED, though the route takes "not found" for proof
	drive.Eventually(s.t, func(c *assert.CollectT) {
		_, statuses := s.requests(denied)
		assert.Equal(c, "pending", statuses)
	})
}
