package rail

import (
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
)

// BookedLine is what a route's statements, taken together, show under one reference for one
// amount and currency on one day. Those four are all that every format of statement has, so
// rows that agree in them are the same line, whichever files they are in.
type BookedLine struct {
	Reference string
	Day       time.Time
	Amount    money.Amount // negative when money left the bank
	Currency  money.Currency

	// Times is how often the network booked it. It is zero only for a row that its file
	// marks as cancelled, and such a line is never stored.
	Times int
	// FetchedTimes is how many of those bookings were in statements fetched from the network itself.
	FetchedTimes int
	// Doubtful means that the line cannot prove a payment: it is a reversal, or may not have been booked.
	Doubtful bool

	At        time.Time // zero if no file gives the time of day
	EntryID   string    // the network's own id for the booking, if a file gives one
	Note      string
	Statement id.Statement // the first that had it, or the first fetched one
	Row       int          // in that statement
}

// RestsOnUpload reports whether any of the line's bookings is known only from an operator's upload.
func (l BookedLine) RestsOnUpload() bool { return l.FetchedTimes < l.Times }
