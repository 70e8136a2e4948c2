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

// Line is what the network booked under a reference, for one amount on one day.
// Those four are all that every format has, so they are what makes two files' lines the same.
type Line struct {
	Reference string
	Day       time.Time
	Amount    money.Amount // negative when money left the bank
	Currency  money.Currency
	Times     int

	At        time.Time // zero if no file has said
	EntryID   string
	Note      string
	Statement id.Statement
	Row       int
}

// merge adds a file's line to those that are known of its reference. It returns
// them, and the line to store if there is anything new in it.
func merge(known []Line, arrived Line) (all []Line, changed *Line) {
	i := slices.IndexFunc(known, func(l Line) bool {
		return l.Day.Equal(arrived.Day) && l.Amount == arrived.Amount && l.Currency == arrived.Currency
	})
	if i < 0 {
		return append(known, arrived), &arrived
	}
	line := known[i]
	// Files that overlap show the same bookings, so the most in any one file counts.
	line.Times = max(line.Times, arrived.Times)
	if line.isOtherBookingThan(arrived) {
		line.Times = max(line.Times, 2)
	}
	line.At, line.EntryID = cmp.Or(line.At, arrived.At), cmp.Or(line.EntryID, arrived.EntryID)
	if line == known[i] {
		return known, nil
	}
	known[i] = line
	return known, &line
}

// isOtherBookingThan finds a payment that was booked twice, once in each of two files.
func (l Line) isOtherBookingThan(other Line) bool {
	if l.EntryID != "" && other.EntryID != "" {
		return l.EntryID != other.EntryID
	}
	// A spreadsheet drops the seconds.
	return !l.At.IsZero() && !other.At.IsZero() && l.At.Sub(other.At).Abs() > time.Minute
}
