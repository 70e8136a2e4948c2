package reconcile

import (
	"bytes"
	"slices"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
	"github.com/wonjang/wonjang/write-service/internal/interbank/statement"
	"github.com/wonjang/wonjang/write-service/internal/platform/calendar"
)

// maxOverlaps is how many uploads may have the same lines of a reference before that counts as too many lines.
const maxOverlaps = 10

// storedLines is what the statements have under one reference, as it is kept.
type storedLines struct {
	merged   []rail.BookedLine // of fetched statements, which share the lines that they both have
	uploaded []rail.BookedLine // each upload's own
}

// theirSide is what the statements say under one reference.
type theirSide struct {
	lines   []rail.BookedLine // of all the files together
	fetched []rail.BookedLine // as they would be if nothing had ever been uploaded

	withdrawn []rail.BookedLine // of statements that two operators have withdrawn
	replaced  []rail.BookedLine // that a later file has corrected

	replacedByLast int // how many of those the latest file corrected
}

// theirSideOf goes through the files in the order in which they came. Each adds what the
// earlier ones lacked, and replaces any of their lines of which it has another version.
func (c comparer) theirSideOf(ours ourSide, stored storedLines) theirSide {
	side := theirSide{fetched: onlyFetched(stored.merged)}
	var standing, cancelled []rail.BookedLine
	for _, line := range slices.Concat(stored.merged, stored.uploaded) {
		switch {
		case slices.Contains(c.withdrawn, line.Statement):
			side.withdrawn = append(side.withdrawn, line)
		case line.Times == 0:
			cancelled = append(cancelled, line)
		default:
			if line.FetchedTimes > 0 && line.RestsOnUpload() && c.fetchCovers(line) {
				line.Times = line.FetchedTimes // such an older upload cannot be told apart to be withdrawn, and the network has spoken
			}
			standing = append(standing, line)
		}
	}
	if len(standing) > maxOverlaps*ours.lineLimit() {
		side.lines = standing // some have not been read, and so many lines always make a break
		return side
	}
	slices.SortStableFunc(standing, func(a, b rail.BookedLine) int { return bytes.Compare(a.Statement[:], b.Statement[:]) })
	for len(standing) > 0 {
		end := slices.IndexFunc(standing, func(l rail.BookedLine) bool { return l.Statement != standing[0].Statement })
		if end < 0 {
			end = len(standing)
		}
		// An upload among the merged lines is from before each kept its own, so what it lacked is not known.
		first := standing[0]
		mayReplace := first.FetchedTimes > 0 || slices.Contains(stored.uploaded, first)
		c.addFile(&side, ours, standing[:end], mayReplace)
		standing = standing[end:]
	}
	for _, line := range cancelled {
		side.lines, _ = merge(side.lines, line)
	}
	return side
}

func (c comparer) addFile(side *theirSide, ours ourSide, file []rail.BookedLine, mayReplace bool) {
	var kept []rail.BookedLine
	side.replacedByLast = 0
	for _, earlier := range side.lines {
		replaces := func(later rail.BookedLine) bool {
			return !hasLine(side.lines, later) && c.isCorrection(ours, earlier, later)
		}
		if !mayReplace || hasLine(file, earlier) || !slices.ContainsFunc(file, replaces) {
			kept = append(kept, earlier)
		} else {
			side.replaced = append(side.replaced, earlier)
			side.replacedByLast++
		}
	}
	side.lines = kept
	for _, line := range file {
		side.lines, _ = merge(side.lines, line)
	}
}

func hasLine(lines []rail.BookedLine, wanted rail.BookedLine) bool {
	return slices.ContainsFunc(lines, func(l rail.BookedLine) bool { return isSameLine(l, wanted) })
}

// isCorrection reports whether two lines, each of which is missing from the other's file, are one booking with two amounts.
func (c comparer) isCorrection(ours ourSide, earlier, later rail.BookedLine) bool {
	switch {
	case !later.Day.Equal(earlier.Day), later.Currency != earlier.Currency, (later.Amount < 0) != (earlier.Amount < 0):
		return false
	case areDifferentBookings(earlier, later):
		return false
	case earlier.FetchedTimes > 0: // the network corrects itself with a reversal, and nobody else corrects it
		return false
	case later.FetchedTimes > 0:
		return !c.isPlausible(ours, earlier) || !c.isPlausible(ours, later) // a payment may be in one file, and its fee in another
	}
	// One person's file takes away no line that looks right, and no sign that a failed transfer was paid. Two can withdraw those.
	paidThoughFailed := ours.movedNoMoney && earlier.Amount < 0
	return !c.isPlausible(ours, earlier) && !paidThoughFailed
}

// uploadsBehind returns the uploads that have a line which the fetched statements do not account for.
func uploadsBehind(theirs theirSide, stored storedLines) (uploads []id.Statement) {
	for _, line := range slices.Concat(stored.merged, stored.uploaded) {
		stands := slices.ContainsFunc(theirs.lines, func(l rail.BookedLine) bool { return l.RestsOnUpload() && isSameLine(l, line) })
		if stands && line.FetchedTimes == 0 && !slices.Contains(theirs.withdrawn, line) && !slices.Contains(uploads, line.Statement) {
			uploads = append(uploads, line.Statement)
		}
	}
	return uploads
}

// isPlausible reports whether a line is for the payment, its fee, both together, or a part that is known to have come back.
func (c comparer) isPlausible(ours ourSide, line rail.BookedLine) bool {
	fee := c.route.Fee.On(ours.amount)
	return slices.Contains([]money.Amount{ours.amount, fee, ours.amount + fee}, max(line.Amount, -line.Amount)) ||
		slices.ContainsFunc(ours.expected, func(m movement) bool { return m.amount == line.Amount })
}

// sift returns the lines that stand, and the uploaded ones that have turned out to be wrong. Those were
// withdrawn or replaced, or the network's own statements cover their time and do not have them.
func (c comparer) sift(theirs theirSide) (sound, wrong []rail.BookedLine) {
	wrong = slices.Concat(theirs.withdrawn, theirs.replaced)
	for _, line := range theirs.lines {
		if line.FetchedTimes == 0 && c.fetchCovers(line) {
			wrong = append(wrong, line)
		} else {
			sound = append(sound, line)
		}
	}
	return sound, wrong
}

// fetchCovers reports whether the network's own statements cover the time of a line.
func (c comparer) fetchCovers(line rail.BookedLine) bool {
	from, to := line.At, line.At
	if line.At.IsZero() {
		from, to = calendar.Midnight(line.Day), calendar.Midnight(line.Day.AddDate(0, 0, 1))
	}
	return slices.ContainsFunc(c.coveredByFetch, func(p statement.Period) bool { return !p.From.After(from) && !p.To.Before(to) })
}
