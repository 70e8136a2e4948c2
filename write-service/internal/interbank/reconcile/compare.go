package reconcile

import (
	"cmp"
	"slices"
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
	"github.com/wonjang/wonjang/write-service/internal/domain/routing"
	"github.com/wonjang/wonjang/write-service/internal/interbank/statement"
)

// finding is what comparing the two sides of a reference shows.
type finding int

const (
	agreed         finding = iota // the sides agree, or differ only by what no statement can show yet
	provenPaid                    // fetched lines prove a payment that had no result
	provenByUpload                // uploaded lines would prove it, so a second operator has to agree
	inTransit                     // the network has only just booked money that may still be on its way here
	differs                       // a break
)

// verdict is a finding with its particulars.
type verdict struct {
	finding
	Difference
	proof             rail.BookedLine   // the debit of a payment that had no result, if the lines prove it
	replacedByArrival []rail.BookedLine // the lines of earlier files that the file being matched corrects
	arriveBy          time.Time         // when money that is inTransit becomes a break
	hasBreak          bool              // once the batch is stored
	mixedCurrencies   bool              // Theirs leaves out money in another currency
	tooManyLines      bool              // Theirs may leave out lines that were not read
}

// comparer holds what is needed to compare any of one route's references.
type comparer struct {
	route routing.Route
	now   time.Time
	// The periods for which every line is stored, in order and with no overlap: from any
	// statement, and from fetched ones alone.
	covered, coveredByFetch []statement.Period
	withdrawn               []id.Statement
	archived                archiveEnd
}

// compare judges one reference, and gives fetched statements the last word. An uploaded line
// can open a break, propose a result, or fill in a period that has not been fetched. It
// cannot settle a payment, or hide a difference that the fetched statements show.
func (c comparer) compare(ours ourSide, theirs theirSide) verdict {
	if ours.setByOperators {
		ours = ours.doubting(c.sift(theirs))
	}
	if len(ours.sendBacks) > 0 {
		ours = ours.doubtingSentBack(c.sift(theirs))
	}
	all := c.compareLines(ours, theirs.lines)
	if !slices.ContainsFunc(theirs.lines, rail.BookedLine.RestsOnUpload) {
		return all
	}
	c.covered = c.coveredByFetch
	switch fetched := c.compareLines(ours, theirs.fetched); {
	case fetched.finding == differs && fetched.Suggested != LateFile:
		fetched.proof = all.proof
		return fetched
	case fetched.finding == inTransit && all.finding == agreed, fetched.finding == provenPaid && all.finding == provenPaid:
		return fetched
	case all.finding == provenPaid:
		all.finding = provenByUpload
	}
	return all
}

// compareLines judges one reference, taking every line that it is given as true.
func (c comparer) compareLines(ours ourSide, theirs []rail.BookedLine) verdict {
	v := addUp(ours, theirs)
	if proof, proven := proofOfPayment(ours, theirs); proven && ours.undecided {
		v.finding, v.proof = provenPaid, proof
		return v
	}

	// A movement that is absent counts only once a statement should have it, or if some line may be meant for it.
	absent, extra := pairOff(ours.expected, theirs)
	tooEarly := func(m movement) bool { return !c.isDue(m) && !slices.ContainsFunc(extra, m.hasDirectionOf) }
	for _, m := range ours.expected {
		if !slices.Contains(absent, m) || !tooEarly(m) {
			v.Ours += m.amount
		}
	}
	absent = slices.DeleteFunc(absent, tooEarly)

	unfounded := slices.ContainsFunc(absent, func(m movement) bool { return m.unfounded })
	balanced := v.Ours == v.Theirs || v.Theirs == 0 && ours.returned && !unfounded // a network may show neither half of a returned payment
	unprovenLines := ours.undecided && len(theirs) > 0                             // such as pieces that add up to the payment
	if balanced && !v.mixedCurrencies && !v.tooManyLines && !unprovenLines {
		return v
	}
	if v.arriveBy = c.arrivalDeadline(extra); len(absent) == 0 && !v.arriveBy.IsZero() {
		v.finding = inTransit
		return v
	}

	v.finding, v.Urgent = differs, ours.movedNoMoney && v.Theirs < 0
	debitIsThere := ours.undecided && len(absent) == 0 && !v.mixedCurrencies // and yet it proves nothing
	switch {
	case v.tooManyLines, debitIsThere && len(extra) == 0:
		v.Suggested = Other
	case debitIsThere && v.Theirs == 0:
		v.Suggested = MissingOnTheirs // the payment was booked, and then undone
	case len(extra) == 0 && unfounded:
		v.Suggested = MissingOnTheirs
	case len(extra) == 0:
		v.Suggested = c.causeOfAbsence(absent)
	default:
		v.Suggested = c.causeOfExtra(ours, extra, v.Difference)
	}
	return v
}

// addUp starts a verdict with the sum of the lines that are in the bank's side's currency, or else in the first line's.
func addUp(ours ourSide, theirs []rail.BookedLine) verdict {
	v := verdict{Difference: Difference{Currency: ours.currency}}
	foreign := map[money.Currency]money.Amount{}
	for _, line := range theirs {
		if v.Currency = cmp.Or(v.Currency, line.Currency); line.Currency == v.Currency {
			v.Theirs = addLine(v.Theirs, line)
		} else if foreign[line.Currency] = addLine(foreign[line.Currency], line); foreign[line.Currency] == 0 {
			delete(foreign, line.Currency) // the network has reversed it
		}
	}
	v.mixedCurrencies, v.tooManyLines = len(foreign) > 0, len(theirs) > ours.lineLimit()
	return v
}

// proofOfPayment returns the debit that shows a payment to have been made: its amount was debited
// more often than it came back. A debit for another amount, such as a fee, does not matter.
// Another currency, a doubtful debit or a part that came back leaves no proof.
func proofOfPayment(ours ourSide, theirs []rail.BookedLine) (proof rail.BookedLine, proven bool) {
	var netDebits int
	for _, line := range theirs {
		switch {
		case line.Currency != ours.currency, line.Amount < 0 && line.Doubtful, line.Amount > 0 && line.Amount != ours.amount:
			return rail.BookedLine{}, false
		case line.Amount == ours.amount:
			netDebits -= line.Times
		case line.Amount == -ours.amount:
			proof, netDebits = line, netDebits+line.Times
		}
	}
	return proof, netDebits > 0 && len(theirs) <= maxLines
}

// addLine adds every booking of a line to a sum. It stops at the largest amount, which only a nonsensical file reaches.
func addLine(sum money.Amount, line rail.BookedLine) money.Amount {
	times := min(money.Amount(line.Times), 2*money.MaxAmount/max(line.Amount, -line.Amount)+1) // any more could overflow
	return min(max(sum+line.Amount*times, -money.MaxAmount), money.MaxAmount)
}

func (m movement) hasDirectionOf(line rail.BookedLine) bool {
	return (m.amount < 0) == (line.Amount < 0)
}

// pairOff pairs movements with bookings of the same amount, and returns what is left of each side.
func pairOff(ours []movement, theirs []rail.BookedLine) (absent []movement, extra []rail.BookedLine) {
	extra = slices.Clone(theirs)
	for _, m := range ours {
		if i := slices.IndexFunc(extra, func(l rail.BookedLine) bool { return l.Amount == m.amount && l.Times > 0 }); i >= 0 {
			extra[i].Times--
		} else {
			absent = append(absent, m)
		}
	}
	return absent, slices.DeleteFunc(extra, func(l rail.BookedLine) bool { return l.Times == 0 })
}

// isDue reports whether the statements reach past the last moment at which a movement can have been booked.
func (c comparer) isDue(m movement) bool {
	return m.unfounded || len(c.covered) > 0 && !c.covered[len(c.covered)-1].To.Before(m.latest.Add(c.route.Statements.Grace))
}

// arrivalDeadline returns when the bank should have received some lines' money, if all of it was
// sent to the bank only just now, and otherwise the zero time. A debit is never in
// transit, because the bank knows of its own payments before the network does.
func (c comparer) arrivalDeadline(extra []rail.BookedLine) (deadline time.Time) {
	grace := c.route.Statements.Grace
	for _, line := range extra {
		if line.Amount < 0 || line.At.IsZero() || c.now.Sub(line.At).Abs() >= grace {
			return time.Time{}
		}
		if line.At.Add(grace).After(deadline) {
			deadline = line.At.Add(grace)
		}
	}
	return deadline
}

// causeOfAbsence suggests why the statements lack some movements, and have nothing in their place.
func (c comparer) causeOfAbsence(absent []movement) Cause {
	if len(absent) == 0 {
		return AmountMismatch // the figures are equal, and the currencies are not
	}
	for _, m := range absent {
		covers := func(p statement.Period) bool { return !p.From.After(m.earliest) && p.To.After(m.latest) }
		if !slices.ContainsFunc(c.covered, covers) {
			return LateFile // it may be on a statement that has not come
		}
	}
	return MissingOnTheirs
}

// causeOfExtra suggests why the statements have lines that the bank does not expect.
func (c comparer) causeOfExtra(ours ourSide, extra []rail.BookedLine, d Difference) Cause {
	gap := d.Theirs - d.Ours
	gapIsFee := gap != 0 && max(gap, -gap) == c.route.Fee.On(ours.amount)
	anyExtra := func(is func(money.Amount) bool) bool {
		return slices.ContainsFunc(extra, func(l rail.BookedLine) bool { return is(l.Amount) })
	}
	unexpected := func(amount money.Amount) bool {
		return !slices.ContainsFunc(ours.expected, func(m movement) bool { return m.amount == amount })
	}
	mayComeBack := ours.outgoing && !ours.returned
	switch {
	case ours.paidByOtherAttempt && d.Urgent:
		return Duplicate
	case ours.transfer.IsZero() && gap < 0 && gapIsFee: // a charge under a reference of its own
		return Fee
	case len(ours.expected) == 0:
		return MissingOnOurs
	case !anyExtra(unexpected) && gap != 0:
		return Duplicate
	case mayComeBack && anyExtra(func(amount money.Amount) bool { return amount == ours.amount }):
		return ReturnNotApplied
	case gapIsFee:
		return Fee
	case mayComeBack && anyExtra(func(amount money.Amount) bool { return amount > 0 }):
		return ReturnNotApplied // a part has come back
	}
	return AmountMismatch
}
