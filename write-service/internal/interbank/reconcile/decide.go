package reconcile

import (
	"slices"
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
	"github.com/wonjang/wonjang/write-service/internal/store/matching"
)

// batch is what is known about some references of one route. The maps are by reference.
type batch struct {
	references []string
	arrived    []rail.BookedLine // from the file being matched, if any, in order of reference
	isUpload   bool              // that file is an operator's
	ours       map[string]ourSide
	stored     map[string]storedLines // decide adds the arrived lines
	breaks     map[string]Break       // those that are not cleared
}

// changes is what one batch calls for.
type changes struct {
	verdicts                             map[string]verdict // by reference
	addedLines, revisedLines             []rail.BookedLine
	newUploadedLines, otherUploadedLines []rail.BookedLine
	openedBreaks, clearedBreaks          []Break
	watches                              []matching.Watch
	// unprovenDebits are attempts whose money is still held, and which a line suggests have paid without proving it.
	unprovenDebits []string
}

// decide works out everything that a batch calls for, with no I/O.
func (c comparer) decide(in batch) changes {
	out := changes{verdicts: make(map[string]verdict, len(in.references))}
	for _, line := range in.arrived {
		stored := in.stored[line.Reference]
		if in.isUpload {
			stored.uploaded = out.addUploadedLine(stored.uploaded, line)
		} else {
			stored.merged = out.mergeLine(stored.merged, line, in.ours[line.Reference].lineLimit())
		}
		in.stored[line.Reference] = stored
	}
	for _, reference := range in.references {
		ours, old := in.ours[reference], in.breaks[reference]
		theirs := c.theirSideOf(ours, in.stored[reference])
		v := c.compareWithBreak(ours, theirs, old)
		v.replacedByArrival = theirs.replaced[len(theirs.replaced)-theirs.replacedByLast:]
		v.hasBreak = v.finding == differs || !old.ID.IsZero() && v.finding != agreed
		out.verdicts[reference] = v
		if hasUnprovenDebit(v, ours, theirs.lines) {
			out.unprovenDebits = append(out.unprovenDebits, reference)
		}
		if dueAt, watched := c.nextLook(v, ours, theirs); watched {
			out.watches = append(out.watches, matching.Watch{Reference: reference, DueAt: dueAt})
		}

		switch hasBreak := !old.ID.IsZero(); {
		case v.finding == agreed && hasBreak:
			if old.ClearedBecause = old.whyCleared(v, ours); old.ClearedBecause != Booked && c.owesToWithdrawn(old, v, theirs) {
				old.ClearedBecause = StatementWithdrawn
			}
			out.clearedBreaks = append(out.clearedBreaks, old)
		case v.finding == differs && (!hasBreak || ours.hasBooked(old.ID) || !old.describes(v.Difference)):
			opened := Break{ID: id.New[id.Break](), Reference: reference, Transfer: ours.transfer, Difference: v.Difference, OpenedAt: c.now}
			if hasBreak {
				old.ClearedBecause, opened.OpenedAt = Superseded, old.OpenedAt
				out.clearedBreaks = append(out.clearedBreaks, old)
			}
			out.openedBreaks = append(out.openedBreaks, opened)
		}
	}
	return out
}

// compareWithBreak is compare for a reference that may have a break or bookings already, or have lost a statement.
func (c comparer) compareWithBreak(ours ourSide, theirs theirSide, old Break) verdict {
	lostStatement := len(theirs.withdrawn) > 0 || slices.Contains(c.withdrawn, old.Statement)
	booked := ours.booked()
	if booked != 0 {
		theirs = c.withoutContradicted(theirs)
	}
	v := c.compare(ours, theirs)
	if lostStatement && len(theirs.lines) == 0 && v.Suggested == LateFile {
		v.finding = agreed // its time is no longer covered, so it waits for a statement like any other payment
	}
	if v = v.afterBookings(booked); old.isReversedOnlyByUpload(v, ours, theirs.lines) {
		v.finding, v.Difference = differs, old.Difference
		v.Suggested = UploadedReversal
	}
	return v
}

// owesToWithdrawn reports whether a break's difference has gone because a statement was withdrawn.
func (c comparer) owesToWithdrawn(old Break, latest verdict, theirs theirSide) bool {
	return slices.Contains(c.withdrawn, old.Statement) || len(theirs.withdrawn) > 0 && len(theirs.lines) == 0 && latest.Theirs != old.Theirs
}

// nextLook returns when a reference that has no break is to be compared again, if it is.
func (c comparer) nextLook(v verdict, ours ourSide, theirs theirSide) (dueAt time.Time, watched bool) {
	switch {
	case v.finding == provenByUpload, v.finding == agreed && c.mayLoseItsLine(ours, theirs): // a payment's result may not be the one that was proposed
		return c.now.Add(c.route.Statements.Grace), true
	case v.finding == provenPaid: // at once, in case this process dies before it has settled the payment
		return time.Time{}, true
	}
	return v.arriveBy, v.finding == inTransit
}

// addUploadedLine adds a line to those that uploads have under its reference, and notes that it has to be stored.
func (out *changes) addUploadedLine(known []rail.BookedLine, arrived rail.BookedLine) []rail.BookedLine {
	if len(known) == 0 {
		out.newUploadedLines = append(out.newUploadedLines, arrived)
		return append(known, arrived)
	}
	if slices.ContainsFunc(known, func(l rail.BookedLine) bool { return l.Statement == arrived.Statement && isSameLine(l, arrived) }) {
		return known // the same upload was cut short, and is going on
	}
	out.otherUploadedLines = append(out.otherUploadedLines, arrived)
	return append(known, arrived)
}

func isSameLine(a, b rail.BookedLine) bool {
	return a.Day.Equal(b.Day) && a.Amount == b.Amount && a.Currency == b.Currency
}

// hasUnprovenDebit reports whether the lines hold a sign of payment that the attempt has yet to be told of.
func hasUnprovenDebit(v verdict, ours ourSide, theirs []rail.BookedLine) bool {
	if ours.movedNoMoney {
		return ours.stillHeld && v.Urgent
	}
	debited := slices.ContainsFunc(theirs, func(l rail.BookedLine) bool { return l.Amount < 0 })
	return ours.undecided && !ours.seenByNetwork && debited && v.finding != provenPaid
}

// mergeLine merges a fetched line into those known under its reference, and notes what has to be stored.
func (out *changes) mergeLine(known []rail.BookedLine, arrived rail.BookedLine, lineLimit int) []rail.BookedLine {
	all, changed := merge(known, arrived)
	switch {
	case changed == nil:
	case overwrite(out.addedLines, *changed), overwrite(out.revisedLines, *changed):
	case len(all) > len(known) && len(known) <= lineLimit: // beyond the limit, a line that looks new may be stored and not have been read
		out.addedLines = append(out.addedLines, *changed)
	default:
		out.revisedLines = append(out.revisedLines, *changed)
	}
	return all
}

// overwrite replaces an earlier version of a line, and reports whether there was one.
// The lines of one reference arrive together, so only the last few need to be searched.
func overwrite(lines []rail.BookedLine, changed rail.BookedLine) bool {
	for i := len(lines) - 1; i >= 0 && lines[i].Reference == changed.Reference; i-- {
		if isSameLine(lines[i], changed) {
			lines[i] = changed
			return true
		}
	}
	return false
}
