package reconcile

import (
	"cmp"
	"slices"
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
	"github.com/wonjang/wonjang/write-service/internal/domain/routing"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
)

// ourSide is what the bank has under a reference: one attempt to send a transfer, or the
// credits that came in under it. The zero value means that the bank does not know the reference.
type ourSide struct {
	transfer id.Transfer
	amount   money.Amount
	currency money.Currency
	expected []movement // what the network should have booked

	sendBacks []transfer.Transfer // of money under the reference that no customer has
	awaits    Step                // if one of those is on its way, or is on no statement yet

	bookedBreaks []Break // that operators have booked under the reference, oldest first

	// The rest describe an attempt, and are false for credits.
	outgoing           bool
	undecided          bool // the attempt has no result yet
	unknown            bool // it has none, and the transfer is UNKNOWN, so no call is still waiting for one
	seenByNetwork      bool // it has none, and the network has given a sign of having the payment
	movedNoMoney       bool // the bank has concluded that the attempt did not pay
	stillHeld          bool // it did not pay, and the transfer still holds the money for another attempt
	paidByOtherAttempt bool // it did not pay, and the transfer was posted all the same
	returned           bool
	setByOperators     bool // its result comes from a resolution, and not from the network
}

// movement is money that the bank expects a statement to show, booked between two times.
type movement struct {
	amount           money.Amount // negative when it left the bank
	earliest, latest time.Time
	// unfounded means that operators booked it on the word of a line which has turned out to be wrong.
	// Its absence is a break at once, whatever the statements cover.
	unfounded bool
	sentBack  bool // it reached no customer, and has gone back to its sender
}

// never is the latest time of a movement that no statement can show to be missing.
var never = time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC)

// sideOfAttempt returns the bank's side for one attempt to send a transfer.
func sideOfAttempt(t transfer.Transfer, number int, route routing.Route) ourSide {
	attempt := t.Attempt(number)
	ours := ourSide{transfer: t.ID, amount: t.Amount, currency: t.Currency, outgoing: true, setByOperators: attempt.Code == string(transfer.Corrected)}
	startedAt, postedAt := attempt.SendBy.Add(-route.Timeout(number)), timeOfStatus(t, transfer.Posted)
	switch {
	case attempt.Result.MovedNoMoney():
		ours.movedNoMoney, ours.stillHeld, ours.paidByOtherAttempt = true, t.Status().Holds(), !postedAt.IsZero()
	case attempt.Result == transfer.Undecided:
		ours.undecided, ours.unknown, ours.seenByNetwork = true, t.Status() == transfer.Unknown, attempt.SeenByNetwork
		ours.expected = []movement{{amount: -t.Amount, earliest: startedAt, latest: attempt.SendBy.Add(route.FinalityWindow)}}
	case attempt.Result == transfer.Returned || t.Status() == transfer.Reversed:
		// An attempt that had failed and is returned all the same is posted in neither
		// direction, so there is no time by which either movement has to appear.
		ours.returned = true
		ours.expected = []movement{
			{amount: -t.Amount, earliest: startedAt, latest: cmp.Or(postedAt, never)},
			{amount: t.Amount, earliest: startedAt, latest: cmp.Or(timeOfStatus(t, transfer.Reversed), never)},
		}
	default:
		ours.expected = []movement{{amount: -t.Amount, earliest: startedAt, latest: postedAt}}
	}
	for _, part := range t.NetworkState.Parts {
		if part.Attempt == number {
			ours.expected = append(ours.expected, movement{amount: part.Amount, earliest: startedAt, latest: part.At})
		}
	}
	return ours
}

// doubting returns the side with the movement that operators booked marked as unfounded, if a wrong line
// could have been their reason and no sound one bears them out. That movement is the return, or else the payment.
func (ours ourSide) doubting(sound, wrong []rail.BookedLine) ourSide {
	ours.expected = slices.Clone(ours.expected)
	for i, m := range ours.expected {
		bookedByOperators := (m.amount > 0) == ours.returned && max(m.amount, -m.amount) == ours.amount
		borneOut := slices.ContainsFunc(sound, func(l rail.BookedLine) bool { return l.Amount == m.amount })
		ours.expected[i].unfounded = bookedByOperators && !borneOut && slices.ContainsFunc(wrong, m.hasDirectionOf)
	}
	return ours
}

// withCredit adds a payment from another bank. A reference can have several, since
// two banks may choose the same one, and one bank may use it again on another day.
func (ours ourSide) withCredit(t transfer.Transfer) ourSide {
	if t.SendsBackUnclaimed() {
		ours.sendBacks = append(ours.sendBacks, t)
	}
	if t.NetworkState.Original != nil { // a send-back, whose own debit is compared under its attempt's reference
		return ours
	}
	ours.transfer, ours.amount, ours.currency = t.ID, t.Amount, t.Currency
	if at := timeOfStatus(t, transfer.Posted); !at.IsZero() {
		ours.expected = append(ours.expected, movement{amount: t.Amount, earliest: at, latest: at})
	}
	return ours
}

// maxLines bounds how many lines of one reference are read. A real one has two or three.
const maxLines = 100

// lineLimit is maxLines, plus one for each credit, since a bank may use the same reference every day.
// Each booking lets as many again be read, so that any number of lines can be booked in turn.
func (ours ourSide) lineLimit() int {
	limit := maxLines * (1 + len(ours.bookedBreaks))
	if ours.outgoing {
		return limit
	}
	return limit + len(ours.expected)
}

// timeOfStatus returns when a transfer first had a status, or the zero time if it never has.
func timeOfStatus(t transfer.Transfer, status transfer.Status) time.Time {
	for _, step := range t.Steps {
		if step.To == status {
			return cmp.Or(step.At, t.CreatedAt)
		}
	}
	return time.Time{}
}
