package reconcile

import (
	"cmp"
	"slices"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/domain/approval"
	"github.com/wonjang/wonjang/write-service/internal/domain/booking"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/interbank/clearing"
)

// Step is the way out of a break.
type Step string

// The steps that are not bookings.
const (
	AwaitRecheck      Step = "await_recheck"
	AwaitTransfer     Step = "await_transfer"
	AwaitSendBack     Step = "await_send_back"
	AwaitSendBackLine Step = "await_send_back_line"
	GetStatement      Step = "get_statement"
	WithdrawStatement Step = "withdraw_statement"
	CheckReversal     Step = "check_reversal"
	AskNetwork        Step = "ask_network"
	ResolveUnknown    Step = "resolve_unknown"
	ResolveAsPosted   Step = "resolve_as_posted"
	ApplyReturn       Step = "apply_return"
	RefundSender      Step = "refund_sender"
)

// The steps that end in a booking.
const (
	BookFee          Step = "book_fee"
	BookInterest     Step = "book_interest"
	BookDifference   Step = "book_difference"
	ReverseDuplicate Step = "reverse_duplicate"
	TraceCredit      Step = "trace_credit"
	HoldInSuspense   Step = "hold_in_suspense"
	ClaimFromNetwork Step = "claim_from_network"
	BookBack         Step = "book_back"
)

// Steps has every step, with what it asks of an operator.
var Steps = map[Step]string{ //nolint:gosec // a credit is not a credential
	AwaitRecheck:      "One side has just changed. Wait for the break to be compared again, which clears or replaces it.",
	AwaitTransfer:     "The transfer still holds its customer's money, and has no result. Wait for it to get one, or to become UNKNOWN.",
	AwaitSendBack:     "The money is being sent back, and the network has not given the result. If that transfer needs attention, see to it.",
	AwaitSendBackLine: "The money has gone back. The break clears when a statement shows that, so fetch or upload the next one.",
	GetStatement:      "The statement that may list this payment has not come. Fetch it, or upload it with the period that it covers.",
	WithdrawStatement: "Only an uploaded file has this, and the network's own statement of that time does not. Withdraw the upload.",
	CheckReversal:     "Only an upload says that this money came back. Someone other than its uploader checks with the network, and confirms the cause uploaded_reversal. If the file is wrong, withdraw it.",
	AskNetwork:        "These lines cannot be booked: they are in another currency, or are too many to add up, or come to no difference. Have the network reverse them, or withdraw the upload that has them.",
	ResolveUnknown:    "The transfer is UNKNOWN, and its customer's money is held. Ask the network what it did, and resolve the transfer as posted or as failed.",
	ResolveAsPosted:   "This is urgent: the network paid a transfer that its customer was not debited for. Resolve the transfer as posted.",
	ApplyReturn:       "The network sent this payment back, and the return was not applied, so its customer is still without the money. Resolve the transfer as returned.",
	RefundSender:      "The customer was debited, and no statement has the payment. If the network confirms that it never paid, resolve the transfer as returned.",

	BookFee:          "Check the charge against the network's tariff, and book it to fees.",
	BookInterest:     "Check the interest against the network's advice, and book it to interest.",
	BookDifference:   "Ask the network which figure is right. If it corrects its own, the break clears. Otherwise book the difference, to suspense if it may be a customer's.",
	ReverseDuplicate: "Ask the network to reverse the extra booking, which clears the break. Book it to suspense while that takes time, or to losses if it never will.",
	TraceCredit:      "Money came in that the bank has no payment for. Have the network deliver the payment again, or send the money back. Book it if it is the bank's own, or to suspense until its owner is known.",
	HoldInSuspense:   "This money is not the bank's own, and no resolution fits it. Have the network deliver its message again, or book it to suspense, from where it can be paid to a customer.",
	ClaimFromNetwork: "A customer has had this money, and the bank is out of pocket. Claim it from the network. Book it to suspense while the claim is open, or to losses if it has failed.",
	BookBack:         "More was booked under this reference than the statements now bear out. Book it back, to the account that has it.",
}

// situation is all that decides the way out of a break.
type situation struct {
	Break
	ours     ourSide
	theirs   theirSide
	transfer transfer.Transfer // whole, and zero unless the reference is an attempt's
}

func (s situation) canResolveAs(outcome approval.Outcome) bool {
	if !s.ours.outgoing {
		return false
	}
	asked := approval.Request{Outcome: outcome, Attempt: transfer.ParseReference(s.Reference).Attempt, From: s.transfer.Status()}
	return clearing.CheckResolution(s.transfer, asked) == nil
}

// nextStep returns the way out of a break, and the accounts that it may be booked to, the likeliest first.
// Whether it may be booked follows from the books and the statements alone. The cause that a
// person has confirmed is only one person's word, so it chooses the wording and the first account.
func (c comparer) nextStep(s situation) (Step, []ledger.BankAccount) {
	v := c.compareWithBreak(s.ours, s.theirs, s.Break)
	if step := c.remedy(s, v); step != "" {
		return step, nil
	}
	gap, cause := v.Theirs-v.Ours, cmp.Or(s.Cause, v.Suggested)
	suspense, losses := ledger.SuspenseAccount, ledger.LossesAccount
	refusedCredit := !s.ours.outgoing && !s.ours.transfer.IsZero() && len(s.ours.expected) == 0
	stillDebited := s.ours.outgoing && !s.ours.returned && (v.Suggested == ReturnNotApplied || v.Suggested == MissingOnTheirs)
	switch {
	case v.Suggested == Overbooked:
		return BookBack, anyAccount(booking.AccountNamed(s.ours.bookedBreaks[len(s.ours.bookedBreaks)-1].Booking.Account))
	case gap > 0 && (refusedCredit || stillDebited):
		return HoldInSuspense, []ledger.BankAccount{suspense}
	case v.Urgent && c.isOnlyAFee(s.ours, v.Theirs):
		return BookFee, anyAccount(ledger.FeesAccount)
	case v.Urgent && s.ours.paidByOtherAttempt:
		return ReverseDuplicate, []ledger.BankAccount{suspense, losses}
	case v.Urgent, gap < 0 && v.Suggested == MissingOnTheirs:
		return ClaimFromNetwork, []ledger.BankAccount{suspense, losses}
	case cause == Fee:
		return BookFee, anyAccount(ledger.FeesAccount)
	case cause == Interest:
		return BookInterest, anyAccount(ledger.InterestAccount)
	case cause == Duplicate:
		return ReverseDuplicate, anyAccount(suspense)
	case gap > 0 && s.ours.transfer.IsZero():
		return TraceCredit, anyAccount(suspense)
	}
	return BookDifference, anyAccount(suspense)
}

// remedy returns the step that a break needs in place of a booking, if there is one.
func (c comparer) remedy(s situation, v verdict) Step {
	withoutUploads := c.compareWithBreak(s.ours, c.withoutContradicted(s.theirs), Break{})
	gap := v.Theirs - v.Ours
	switch {
	case s.ours.unknown && v.Suggested != LateFile && v.finding != agreed:
		return ResolveUnknown
	case v.finding != differs, s.ours.hasBooked(s.ID), !s.describes(v.Difference):
		return AwaitRecheck
	case s.ours.awaits != "":
		return s.ours.awaits
	case v.Suggested == UploadedReversal:
		return CheckReversal
	case v.Suggested == LateFile:
		return GetStatement
	case withoutUploads.finding != differs || withoutUploads.Theirs-withoutUploads.Ours != gap:
		return WithdrawStatement
	case v.Urgent && s.canResolveAs(approval.Posted) && (s.ours.stillHeld || !c.isOnlyAFee(s.ours, v.Theirs)):
		return ResolveAsPosted
	case s.isRetryUnknown():
		return ResolveUnknown
	case s.ours.undecided, s.ours.stillHeld:
		return AwaitTransfer
	case v.Suggested == ReturnNotApplied && s.canResolveAs(approval.Returned) && s.cameBackWhole():
		return ApplyReturn
	case (v.Suggested == MissingOnTheirs || gap > 0 && c.isOnlyAFee(s.ours, v.Theirs)) && s.canResolveAs(approval.Returned):
		return RefundSender
	case v.mixedCurrencies, !max(gap, -gap).Movable():
		return AskNetwork
	case v.tooManyLines && slices.ContainsFunc(s.theirs.lines, rail.BookedLine.RestsOnUpload): // their sum may count overlaps twice
		return AskNetwork
	}
	return ""
}

// isRetryUnknown reports whether this attempt failed, and the one that followed it has no result.
func (s situation) isRetryUnknown() bool {
	return s.ours.stillHeld && s.transfer.Status() == transfer.Unknown
}

// cameBackWhole reports whether the statements have as much coming back as the payment was for.
func (s situation) cameBackWhole() bool {
	var back money.Amount
	for _, line := range s.theirs.lines {
		if line.Amount > 0 {
			back = addLine(back, line)
		}
	}
	return back >= s.ours.amount
}

// isOnlyAFee reports whether all that the network took for an attempt is the route's fee, which cannot be the payment.
func (c comparer) isOnlyAFee(ours ourSide, theirs money.Amount) bool {
	return -theirs == c.route.Fee.On(ours.amount) && -theirs != ours.amount
}

func anyAccount(first ledger.BankAccount) []ledger.BankAccount {
	others := slices.DeleteFunc(slices.Clone(booking.Accounts), func(a ledger.BankAccount) bool { return a == first })
	return append([]ledger.BankAccount{first}, others...)
}
