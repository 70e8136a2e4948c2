package reconcile

import (
	"cmp"
	"slices"
	"time"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/routing"
	"github.com/wonjang/wonjang/write-service/internal/statement"
)

// outcome is what a comparison calls for.
type outcome int

const (
	agreed   outcome = iota // or they differ only by what no statement can show yet
	settles                 // the lines prove a payment that had no result
	proposes                // they would, but an operator uploaded them, so a second has to agree
	waits                   // the network has just booked money that may be on its way here
	disagree                // a break
)

type verdict struct {
	outcome
	Difference
	proof Line      // of a payment that had no result, if the lines hold any
	until time.Time // if it waits
}

// comparison is what two sides are judged by.
type comparison struct {
	route   routing.Route
	covered []statement.Period // by the route's statements, in order and apart
	vouched []statement.Period // by those of them that its gateway gave
	now     time.Time
}

// weigh judges a reference, and gives the gateway the last word. An uploaded line can
// open a break, propose a result, or fill in a time of which the gateway has said
// nothing. It cannot settle a payment, or hide a difference from the gateway's statements.
func (c comparison) weigh(ours position, theirs []Line) verdict {
	all := c.judge(ours, theirs)
	if !slices.ContainsFunc(theirs, Line.uploaded) {
		return all
	}
	c.covered = c.vouched
	switch gateway := c.judge(ours, fetchedOf(theirs)); {
	case gateway.outcome == disagree && gateway.Suggested != LateFile:
		gateway.proof = all.proof
		return gateway
	case gateway.outcome == waits && all.outcome == agreed, gateway.outcome == settles && all.outcome == settles:
		return gateway
	case all.outcome == settles:
		all.outcome = proposes
	}
	return all
}

// proofOf returns the line that shows a payment to have been made, once all that
// came back under its reference has been set against it. A debit for another amount,
// such as a fee, takes nothing from the proof.
func proofOf(ours position, theirs []Line) (proof Line, proven bool) {
	var standing int
	for _, line := range theirs {
		switch {
		case line.Currency != ours.currency, line.Amount < 0 && line.Doubtful, line.Amount > 0 && line.Amount != ours.amount:
			return Line{}, false
		case line.Amount == ours.amount:
			standing -= line.Times
		case line.Amount == -ours.amount:
			proof, standing = line, standing+line.Times
		}
	}
	return proof, standing > 0 && len(theirs) <= maxLines
}

// judge compares all that the two sides have under one reference.
func (c comparison) judge(ours position, theirs []Line) verdict {
	v := verdict{Difference: Difference{Currency: ours.currency}}
	var foreign bool
	for _, line := range theirs {
		if v.Currency = cmp.Or(v.Currency, line.Currency); line.Currency != v.Currency {
			foreign = true
			continue
		}
		v.Theirs = addUp(v.Theirs, line)
	}
	if proof, proven := proofOf(ours, theirs); proven && ours.undecided {
		v.outcome, v.proof = settles, proof
		return v
	}
	absent, extra := pairOff(ours.movements, theirs)
	var due []movement
	for _, m := range ours.movements {
		if !slices.Contains(absent, m) || c.isDue(m) || slices.ContainsFunc(extra, m.goesTheWayOf) {
			v.Ours += m.amount
			due = append(due, m)
		}
	}
	absent = slices.DeleteFunc(absent, func(m movement) bool { return !slices.Contains(due, m) })

	// Pieces that add up to a payment are no proof of it.
	balanced := v.Ours == v.Theirs || v.Theirs == 0 && ours.returned
	if balanced && !foreign && len(theirs) <= ours.mostLines() && (!ours.undecided || len(theirs) == 0) {
		return v
	}
	if v.until = c.arrivalOf(extra); len(absent) == 0 && !v.until.IsZero() {
		v.outcome = waits
		return v
	}
	v.outcome, v.Urgent = disagree, ours.dead && v.Theirs < 0
	if v.Suggested = c.causeOfExtra(ours, extra, v.Difference); len(extra) == 0 {
		v.Suggested = c.causeOfAbsence(absent)
	}
	switch {
	case len(theirs) > ours.mostLines(), ours.undecided && len(absent)+len(extra) == 0 && !foreign:
		v.Suggested = Other
	case ours.undecided && len(absent) == 0 && v.Theirs == 0 && !foreign:
		v.Suggested = MissingOnTheirs // it was booked, and undone
	}
	return v
}

// addUp stops at the largest amount, which only a nonsensical file reaches.
func addUp(sum money.Amount, line Line) money.Amount {
	times := min(money.Amount(line.Times), 2*money.MaxAmount/max(line.Amount, -line.Amount)+1) // any more could overflow
	return min(max(sum+line.Amount*times, -money.MaxAmount), money.MaxAmount)
}

func (m movement) goesTheWayOf(line Line) bool { return m.amount < 0 == (line.Amount < 0) }

// pairOff returns what is left of each side, once equal amounts have been paired.
func pairOff(ours []movement, theirs []Line) (absent []movement, extra []Line) {
	extra = slices.Clone(theirs)
	for _, m := range ours {
		if i := slices.IndexFunc(extra, func(l Line) bool { return l.Amount == m.amount && l.Times > 0 }); i >= 0 {
			extra[i].Times--
		} else {
			absent = append(absent, m)
		}
	}
	return absent, slices.DeleteFunc(extra, func(l Line) bool { return l.Times == 0 })
}

// isDue reports whether a statement has been drawn since the last moment at which a movement can have been booked.
func (c comparison) isDue(m movement) bool {
	return len(c.covered) > 0 && !c.covered[len(c.covered)-1].To.Before(m.until.Add(c.route.Statements.Grace))
}

// arrivalOf returns by when the bank should have heard of lines, if they are all
// money that has only just been sent to it. The bank knows of its own payments first.
func (c comparison) arrivalOf(extra []Line) (by time.Time) {
	grace := c.route.Statements.Grace
	for _, line := range extra {
		if line.Amount < 0 || line.At.IsZero() || c.now.Sub(line.At).Abs() >= grace {
			return time.Time{}
		}
		if line.At.Add(grace).After(by) {
			by = line.At.Add(grace)
		}
	}
	return by
}

func (c comparison) causeOfAbsence(absent []movement) Cause {
	if len(absent) == 0 {
		return AmountMismatch // the figures are equal, and the currencies are not
	}
	for _, m := range absent {
		covers := func(p statement.Period) bool { return !p.From.After(m.since) && p.To.After(m.until) }
		if !slices.ContainsFunc(c.covered, covers) {
			return LateFile // it may be on the statement that has not come
		}
	}
	return MissingOnTheirs
}

func (c comparison) causeOfExtra(ours position, extra []Line, d Difference) Cause {
	gap := d.Theirs - d.Ours
	isFee := gap != 0 && max(gap, -gap) == c.route.Fee.On(ours.amount)
	isNew := func(l Line) bool {
		return !slices.ContainsFunc(ours.movements, func(m movement) bool { return m.amount == l.Amount })
	}
	switch {
	case ours.paidElsewhere && d.Urgent:
		return Duplicate
	case ours.transfer.IsZero() && gap < 0 && isFee: // a charge on a line of its own
		return Fee
	case len(ours.movements) == 0:
		return MissingOnOurs
	case !slices.ContainsFunc(extra, isNew) && gap != 0:
		return Duplicate
	case ours.outgoing && !ours.returned && slices.ContainsFunc(extra, func(l Line) bool { return l.Amount == ours.amount }):
		return ReturnNotApplied
	case isFee:
		return Fee
	case ours.outgoing && !ours.returned && slices.ContainsFunc(extra, func(l Line) bool { return l.Amount > 0 }):
		return ReturnNotApplied // in part
	}
	return AmountMismatch
}
