package reconcile_test

import (
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

// breakUnder returns the one break of a reference that is not cleared.
func (s scene) breakUnder(reference string) opsclient.Break {
	s.t.Helper()
	all := slices.Concat(s.breaks("open"), s.breaks("confirmed"))
	at := slices.IndexFunc(all, func(b opsclient.Break) bool { return b.Reference == reference })
	require.GreaterOrEqual(s.t, at, 0, "no break under %s", reference)
	return all[at]
}

func (s scene) reread(b opsclient.Break) opsclient.Break {
	return *drive.Must(s.Ops(drive.Support).GetBreakWithResponse(s.t.Context(), b.BreakID))(s.t).JSON200
}

// wayOut sums a break's next step up, with the accounts that it may be booked to.
func wayOut(b opsclient.Break) string {
	return strings.TrimSuffix(fmt.Sprint(b.NextStep, " ", b.BookableTo), " []")
}

// askToBook asks for the whole difference if the amount is zero.
func (s scene) askToBook(b opsclient.Break, key string, account opsclient.BookingAccount, amount int64) *opsclient.RequestBookingReply {
	asked := opsclient.Booking{Account: account, Reason: "Checked with the network"}
	if amount != 0 {
		asked.Amount = &amount
	}
	return drive.Must(s.Ops(drive.Maker).RequestBookingWithResponse(s.t.Context(), b.BreakID, &opsclient.RequestBookingParams{IdempotencyKey: key}, asked))(s.t)
}

func (s scene) requestBooking(b opsclient.Break, account opsclient.BookingAccount, amount int64) string {
	s.t.Helper()
	asked := s.askToBook(b, rand.Text(), account, amount)
	require.NotNil(s.t, asked.JSON202, "%s", asked.Body)
	return asked.JSON202.ApprovalID
}

// book has two operators book a reference's break, and returns the transfer that did it.
func (s scene) book(reference string, account opsclient.BookingAccount, amount int64) string {
	s.t.Helper()
	b := s.breakUnder(reference)
	s.approveAsChecker(s.requestBooking(b, account, amount))
	drive.Eventually(s.t, func(c *assert.CollectT) { assert.Equal(c, "cleared", s.reread(b).Status) })
	return s.reread(b).BookingID
}

// legs returns a transfer's entries as "debit fees-KRW 500".
func (s scene) legs(transfer string) (legs []string) {
	for _, e := range drive.Must(s.Ops(drive.Maker).GetTransferWithResponse(s.t.Context(), transfer))(s.t).JSON200.Entries {
		legs = append(legs, fmt.Sprint(e.Direction, " ", e.Account.AccountNumber, " ", e.Amount))
	}
	return legs
}

func (s scene) itemOf(booking string) opsclient.OpenItem {
	s.t.Helper()
	items := drive.Must(s.Ops(drive.Support).ListOpenItemsWithResponse(s.t.Context(), &opsclient.ListOpenItemsParams{TransferID: &booking}))(s.t).JSON200.Items
	require.Len(s.t, items, 1)
	return items[0]
}

func aBreakIsBookedOnceAndBookedBack(s scene) {
	t, charged := s.t, s.pay(2000)
	file := s.take(csvOf(line(charged.reference, -2500), line("interest", 900)), opsclient.UploadStatementParams{})
	fee := s.breakUnder(charged.reference)
	assert.Equal(t, "book_fee [fees interest losses suspense]", wayOut(fee))
	assert.Equal(t, "400 invalid_request account", drive.Outcome(s.askToBook(fee, "a", "clearing", 0)))
	assert.Equal(t, "400 invalid_request amount", drive.Outcome(s.askToBook(fee, "b", "fees", -1)))
	assert.Equal(t, "409 more_than_the_difference", drive.Outcome(s.askToBook(fee, "c", "fees", 501)))
	assert.Equal(t, "404 not_found", drive.Outcome(s.askToBook(opsclient.Break{BreakID: "brk_none"}, "d", "fees", 0)))

	first := s.askToBook(fee, "fee", "fees", 0).JSON202.ApprovalID
	assert.Equal(t, "409 idempotency_key_reused", drive.Outcome(s.askToBook(fee, "fee", "losses", 0)))
	assert.Contains(t, drive.Result(s.Ops(drive.Maker).ApproveWithResponse(t.Context(), first)), "403")
	requests := []string{first, s.requestBooking(fee, "fees", 0), s.requestBooking(fee, "fees", 0), s.requestBooking(fee, "fees", 0)}
	assert.Len(t, s.breakUnder(charged.reference).PendingRequests, 4)
	raced := drive.Race(t, len(requests), func(i int) (string, error) {
		return drive.Result(s.Ops(drive.Checker).ApproveWithResponse(t.Context(), requests[i])), nil
	})
	assert.ElementsMatch(t, []string{"200", "409 break_changed", "409 break_changed", "409 break_changed"}, raced)
	s.approveAsChecker(requests[slices.Index(raced, "200")]) // again
	s.awaitBreaks("cleared", "fee 500 booked")
	assert.Equal(t, 3, s.count(`SELECT count(*) FROM approvals a JOIN breaks b ON b.id = a.break_id WHERE b.route = $1 AND a.status = 'obsolete'`, s.route))
	assert.ElementsMatch(t, []string{"debit fees-KRW 500", "credit settlement-KRW 500"}, s.legs(s.reread(fee).BookingID))
	assert.Equal(t, first, s.askToBook(fee, "fee", "fees", 0).JSON202.ApprovalID, "a repeat is answered though the break has gone")
	assert.Equal(t, "409 break_changed", drive.Outcome(s.askToBook(fee, "late", "fees", 0)))
	assert.Subset(t, s.story(charged), []string{"operator break.book", "rail break.clear booked"})
	assert.Regexp(t, `wonjang_breaks_booked_total\{account="fees",route="`+s.route+`"\} 1\n`, drive.Metrics(t, s.Addresses.WriteMetrics))

	// A part leaves the rest as a new break, and a request about a break that changes does nothing.
	assert.ElementsMatch(t, []string{"debit settlement-KRW 600", "credit interest-KRW 600"}, s.legs(s.book("interest", "interest", 600)))
	rest := s.breakUnder("interest")
	assert.Equal(t, []int64{600, 900, 300}, []int64{rest.Ours, rest.Theirs, rest.Amount})
	stale := s.requestBooking(rest, "interest", 0)
	s.upload(csvOf(line("interest", -300)))
	assert.Equal(t, "409 break_changed", drive.Result(s.Ops(drive.Checker).ApproveWithResponse(t.Context(), stale)))
	assert.Empty(t, s.breaks("open"))

	withdrawal := s.askToWithdraw(file.StatementID).JSON202.ApprovalID
	s.approveAsChecker(withdrawal)
	s.awaitBreaks("open", "overbooked 500", "missing_on_our_side 900")
	assert.Equal(t, "book_back [fees interest losses suspense]", wayOut(s.breakUnder(charged.reference)))
	assert.ElementsMatch(t, []string{"debit settlement-KRW 500", "credit fees-KRW 500"}, s.legs(s.book(charged.reference, "fees", 0)))
	s.book("interest", "interest", 0)
	assert.Empty(t, s.breaks("open"))
}

func whatIsBookedToSuspenseHasItsOwnWayOut(s scene) {
	t, ops, key := s.t, s.Ops(drive.Maker), rand.Text
	twice := s.pay(4000)
	s.upload(csvOf(twice.line(), twice.line(), line("whose", 7000), line("charge", -800)))
	assert.Equal(t, "reverse_duplicate [suspense fees interest losses]", wayOut(s.breakUnder(twice.reference)))
	duplicate, receipt, charge := s.book(twice.reference, "suspense", 0), s.book("whose", "suspense", 0), s.book("charge", "suspense", 0)
	assert.Equal(t, []string{"suspense_debit", "suspense"}, []string{s.itemOf(duplicate).Kind, s.itemOf(receipt).Kind})
	place := func(booking string, account *string) *opsclient.RequestPlacementReply {
		return drive.Must(ops.RequestPlacementWithResponse(t.Context(), s.itemOf(booking).OpenItemID, &opsclient.RequestPlacementParams{IdempotencyKey: key()},
			opsclient.Clearing{AccountID: account, Amount: new(int64(700)), Reason: "It is theirs"}))(t)
	}
	writeOff := func(booking string, to opsclient.WriteOffAccount) []string {
		asked := drive.Must(ops.RequestWriteOffWithResponse(t.Context(), s.itemOf(booking).OpenItemID, &opsclient.RequestWriteOffParams{IdempotencyKey: key()},
			opsclient.WriteOff{Account: &to, Reason: "It is the bank's"}))(t).JSON202
		return s.legs(*drive.Must(s.Ops(drive.Checker).ApproveWithResponse(t.Context(), asked.ApprovalID))(t).JSON200.TransferID)
	}

	// The network takes its second booking back.
	s.upload(csvOf(line(twice.reference, 4000)))
	s.book(twice.reference, "suspense", 0)

	before := s.payer.Account().LedgerBalance
	assert.Equal(t, "400 invalid_request account_id", drive.Outcome(place(receipt, nil)))
	assert.Equal(t, "409 not_in_suspense", drive.Outcome(place(charge, &s.payer.AccountID)))
	s.approveAsChecker(place(receipt, &s.payer.AccountID).JSON202.ApprovalID)
	s.approveAsChecker(drive.Must(ops.RequestCollectionWithResponse(t.Context(), s.itemOf(charge).OpenItemID, &opsclient.RequestCollectionParams{IdempotencyKey: key()},
		opsclient.Clearing{AccountID: &s.payer.AccountID, Amount: new(int64(300)), Reason: "Their share"}))(t).JSON202.ApprovalID)
	assert.Equal(t, before+700-300, s.payer.Account().LedgerBalance)
	s.upload(csvOf(line("unexplained", -100)))
	s.book("unexplained", "suspense", 0) // so that verification has an item left to count
	assert.ElementsMatch(t, []string{"debit suspense-KRW 6300", "credit interest-KRW 6300"}, writeOff(receipt, "interest"))
	assert.ElementsMatch(t, []string{"debit fees-KRW 500", "credit suspense-KRW 500"}, writeOff(charge, "fees"))
	for _, booking := range []string{duplicate, receipt, charge} {
		assert.Zero(t, s.itemOf(booking).Outstanding)
	}
	assert.Empty(t, s.breaks("open"))
}

// Every line of this scene that ends up booked is true, so the bank's position still equals the network's.
func aCustomersMoneyIsNotBookedAway(s scene) {
	t, from := s.t, time.Now().Add(-2*grace)
	refunded, absent, returned := s.pay(5000), s.pay(6000), s.pay(7000)
	failed, unknown := s.send("0001", 8000), s.send(lostOnTheWay, 9000)
	s.becomes(failed, "FAILED")
	s.becomes(unknown, "UNKNOWN awaiting_statement")
	s.resolve(refunded, opsclient.OutcomeReturned)
	to := pastGrace()
	file := s.take(csvOf(refunded.line(), returned.line(), line(returned.reference, 7000), failed.line()), opsclient.UploadStatementParams{From: &from, To: &to})

	for reference, want := range map[string]string{
		failed.reference: "resolve_as_posted", unknown.reference: "resolve_unknown", returned.reference: "apply_return", absent.reference: "refund_sender",
	} {
		b := s.breakUnder(reference)
		assert.Equal(t, "200", s.confirm(b, "fee", ""), "which is only one person's word")
		assert.Equal(t, want, wayOut(s.reread(b)))
		refused := s.askToBook(b, rand.Text(), "suspense", 0)
		require.Equal(t, "409 not_bookable", drive.Outcome(refused), want)
		assert.Contains(t, strings.ToLower(refused.ApplicationProblemJSONDefault.Detail), "resolve the transfer")
	}

	loss := s.breakUnder(refunded.reference)
	assert.Equal(t, "claim_from_network [suspense losses]", wayOut(loss))
	assert.Equal(t, "409 not_bookable", drive.Outcome(s.askToBook(loss, rand.Text(), "fees", 0)))
	assert.ElementsMatch(t, []string{"debit losses-KRW 5000", "credit settlement-KRW 5000"}, s.legs(s.book(refunded.reference, "losses", 0)))

	drive.Must(s.Ops(drive.Maker).RequestResolutionWithResponse(t.Context(), failed.id,
		&opsclient.RequestResolutionParams{IdempotencyKey: rand.Text()}, opsclient.Resolution{Outcome: opsclient.OutcomePosted, Reason: "It was paid"}))(t)
	s.askToWithdraw(file.StatementID)
	var pending []string
	for _, request := range s.breakUnder(failed.reference).PendingRequests {
		pending = append(pending, request.Kind)
	}
	assert.Equal(t, []string{"resolution", "withdrawal"}, pending)
}

func aCauseIsCorrected(s scene) {
	t, failed := s.t, s.send("0001", 8000)
	correct := func(by int, b opsclient.Break, cause opsclient.BreakCause) string {
		return drive.Result(s.Ops(by).CorrectBreakCauseWithResponse(t.Context(), b.BreakID, opsclient.BreakConfirmation{Cause: cause}))
	}
	s.becomes(failed, "FAILED")
	s.upload(csvOf(line("march", 150_000), failed.line()))
	b := s.breakUnder("march")
	assert.Equal(t, "409 not_confirmed", correct(drive.Maker, b, "interest"))
	s.confirm(b, "duplicate", "A slip")
	assert.Equal(t, []string{"403 forbidden", "200", "200"}, []string{correct(drive.Support, b, "interest"), correct(drive.Maker, b, "interest"), correct(drive.Maker, b, "interest")})
	assert.Equal(t, "book_interest [interest fees losses suspense]", wayOut(s.reread(b)))
	assert.Equal(t, 1, s.count(`SELECT count(*) FROM audit_events WHERE object_id = (SELECT id FROM breaks WHERE reference = 'march')
		AND action = 'break.correct' AND details ->> 'previous_cause' = 'duplicate' AND details ->> 'cause' = 'interest'`))

	// Whoever uploads a reversal cannot have it accepted: neither beforehand, nor by correcting a colleague's cause.
	urgent := s.breakUnder(failed.reference)
	s.confirm(urgent, "fee", "")
	assert.Equal(t, "200", correct(drive.Maker, urgent, "uploaded_reversal"))
	s.upload(csvOf(line(failed.reference, 8000)))
	reversal := s.breakUnder(failed.reference)
	assert.Equal(t, "open check_reversal", reversal.Status+" "+wayOut(reversal))
	drive.Must(s.Ops(drive.Checker).ConfirmBreakWithResponse(t.Context(), reversal.BreakID, opsclient.BreakConfirmation{Cause: "fee"}))(t)
	assert.Equal(t, "403 maker_checker_violation", correct(drive.Maker, reversal, "uploaded_reversal"))
	assert.Equal(t, "200", correct(drive.Checker, reversal, "uploaded_reversal"))
	s.awaitBreaks("confirmed", "missing_on_our_side 150000")
	assert.Equal(t, "409 already_cleared", correct(drive.Checker, reversal, "fee"))
}

func aBookingOfAnAbsenceGoesWithItsStatement(s scene) {
	from := time.Now().Add(-2 * grace)
	refunded := s.pay(3000)
	s.upload(csvOf(refunded.line()))
	s.resolve(refunded, opsclient.OutcomeReturned)
	to := pastGrace()
	lacking := s.take(csvOf(), opsclient.UploadStatementParams{From: &from, To: &to})
	s.book(refunded.reference, "losses", 0)

	s.withdraw(lacking.StatementID)

	assert.Equal(s.t, []string{"overbooked 3000"}, told(s.breaks("open")))
}

// verificationChecksTheBookings passes what the scenes have booked, and finds a break that only says it was, and one that denies it.
func (s scene) verificationChecksTheBookings() {
	output, err := s.Command(s.t.Context(), sandbox.WriteProgram, "verify").CombinedOutput()
	require.NoError(s.t, err, "%s", output)
	drive.Must(s.Ledger().Exec(s.t.Context(), `UPDATE breaks SET booked_amount = 150000, booked_to = 'interest',
		booking_transfer_id = (SELECT booking_transfer_id FROM breaks WHERE reference = 'whose') WHERE reference = 'march';
		UPDATE breaks SET booked_amount = 0, booking_transfer_id = NULL WHERE reference = 'charge'`))(s.t)
	output, err = s.Command(s.t.Context(), sandbox.WriteProgram, "verify").CombinedOutput()
	require.Error(s.t, err)
	assert.Contains(s.t, string(output), "it says that 150000 was booked")
	assert.Contains(s.t, string(output), "which does not name it")
}
