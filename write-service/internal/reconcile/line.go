package reconcile

import (
	"cmp"
	"slices"
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
)

// maxLines bounds what is read of one reference. A real one has two or three.
const maxLines = 100

// mostLines leaves room for each credit too, since a bank may use one TxId every day.
func (p position) mostLines() int {
	if p.outgoing {
		return maxLines
	}
	return maxLines + len(p.movements)
}

// Line is what the network booked under a reference, for one amount on one day.
// Those four are all that every format has, so they are what makes two files' lines the same.
type Line struct {
	Reference string
	Day       time.Time
	Amount    money.Amount // negative when money left the bank
	Currency  money.Currency
	Times     int  // zero only on its way in, for a row that its file says was cancelled
	Fetched   int  // how many of those times the gateway's own statements have shown
	Doubtful  bool // it is no proof of a payment: it is a reversal, or may not be booked

	At        time.Time // zero if no file has said
	EntryID   string
	Note      string
	Statement id.Statement
	Row       int
}

// uploaded reports whether any of the line's bookings rests on an operator's word alone.
func (l Line) uploaded() bool { return l.Fetched < l.Times }

// fetchedOf returns the lines as the gateway's own statements have them.
func fetchedOf(lines []Line) (fetched []Line) {
	for _, line := range lines {
		if line.Times = line.Fetched; line.Times > 0 {
			fetched = append(fetched, line)
		}
	}
	return fetched
}

// merge adds a file's line to those that are known of its reference. It returns
// them, and the line to store if there is anything new in it.
func merge(known []Line, arrived Line) (all []Line, changed *Line) {
	cancels := arrived.Times == 0 // whatever its day
	i := slices.IndexFunc(known, func(l Line) bool {
		return (cancels || l.Day.Equal(arrived.Day)) && l.Amount == arrived.Amount && l.Currency == arrived.Currency
	})
	switch {
	case i < 0 && cancels:
		return known, nil
	case i < 0:
		return append(known, arrived), &arrived
	}
	line := known[i]
	if line.Doubtful = line.Doubtful || arrived.Doubtful; !cancels {
		line = line.with(arrived)
	}
	if line == known[i] {
		return known, nil
	}
	known[i] = line
	return known, &line
}

// with returns l after another file has shown it. Files that overlap show the same
// bookings, so the most in any one file counts.
func (l Line) with(arrived Line) Line {
	if l.isOtherBookingThan(arrived) {
		if l.Times = max(l.Times, 2); l.Fetched > 0 && arrived.Fetched > 0 {
			l.Fetched = max(l.Fetched, 2)
		}
	}
	switch {
	case l.Fetched == 0 && arrived.Fetched > 0: // the gateway's word replaces an upload's
		l.At, l.EntryID, l.Statement, l.Row = arrived.At, arrived.EntryID, arrived.Statement, arrived.Row
	case l.Fetched == 0 || arrived.Fetched > 0:
		l.At, l.EntryID = cmp.Or(l.At, arrived.At), cmp.Or(l.EntryID, arrived.EntryID)
	}
	l.Times, l.Fetched = max(l.Times, arrived.Times), max(l.Fetched, arrived.Fetched)
	return l
}

// isOtherBookingThan finds a payment that was booked twice, once in each of two files.
func (l Line) isOtherBookingThan(other Line) bool {
	if l.EntryID != "" && other.EntryID != "" {
		return l.EntryID != other.EntryID
	}
	// A spreadsheet drops the seconds.
	return !l.At.IsZero() && !other.At.IsZero() && l.At.Sub(other.At).Abs() > time.Minute
}
