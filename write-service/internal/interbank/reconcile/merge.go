package reconcile

import (
	"cmp"
	"slices"
	"time"

	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
)

// merge adds a file's line to the lines that are already known under its reference. It returns
// all of them, and the one to store, which is nil if the file has shown nothing new.
func merge(known []rail.BookedLine, arrived rail.BookedLine) (all []rail.BookedLine, changed *rail.BookedLine) {
	cancelled := arrived.Times == 0 // it casts doubt on the line for the same amount, whatever that line's day
	i := slices.IndexFunc(known, func(l rail.BookedLine) bool {
		return (cancelled || l.Day.Equal(arrived.Day)) && l.Amount == arrived.Amount && l.Currency == arrived.Currency
	})
	switch {
	case i < 0 && cancelled:
		return known, nil
	case i < 0:
		return append(known, arrived), &arrived
	}
	line := known[i]
	line.Doubtful = line.Doubtful || arrived.Doubtful
	if !cancelled {
		line = seenAgain(line, arrived)
	}
	if line == known[i] {
		return known, nil
	}
	known[i] = line
	return known, &line
}

// seenAgain returns a line after another file has shown it. Files that overlap show the
// same bookings, so counts are not added up: the highest in any one file stands.
func seenAgain(line, arrived rail.BookedLine) rail.BookedLine {
	wasFetched, isFetched := line.FetchedTimes > 0, arrived.FetchedTimes > 0
	if areDifferentBookings(line, arrived) {
		line.Times = max(line.Times, 2)
		if wasFetched && isFetched {
			line.FetchedTimes = max(line.FetchedTimes, 2)
		}
	}
	switch {
	case isFetched && !wasFetched: // the network's own details replace an upload's
		line.At, line.EntryID, line.Statement, line.Row = arrived.At, arrived.EntryID, arrived.Statement, arrived.Row
	case isFetched == wasFetched: // an upload never adds to what was fetched
		line.At, line.EntryID = cmp.Or(line.At, arrived.At), cmp.Or(line.EntryID, arrived.EntryID)
	}
	line.Times, line.FetchedTimes = max(line.Times, arrived.Times), max(line.FetchedTimes, arrived.FetchedTimes)
	return line
}

// areDifferentBookings detects a payment that was booked twice, once in each of two files.
func areDifferentBookings(a, b rail.BookedLine) bool {
	if a.EntryID != "" && b.EntryID != "" {
		return a.EntryID != b.EntryID
	}
	// Up to a minute is allowed, because a spreadsheet drops the seconds.
	return !a.At.IsZero() && !b.At.IsZero() && a.At.Sub(b.At).Abs() > time.Minute
}

// onlyFetched returns lines as they would be if nothing had ever been uploaded.
func onlyFetched(lines []rail.BookedLine) (fetched []rail.BookedLine) {
	for _, line := range lines {
		if line.FetchedTimes > 0 {
			line.Times = line.FetchedTimes
			fetched = append(fetched, line)
		}
	}
	return fetched
}
