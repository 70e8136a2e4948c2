package reconcile

import (
	"context"
	"slices"
	"time"

	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
	"github.com/wonjang/wonjang/write-service/internal/platform/calendar"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

// archiveEnd is the time up to which the bank's history is detached, and is zero if none is.
// The statements' lines stay, and the bank's side of the old ones does not.
type archiveEnd struct{ time.Time }

func loadArchiveEnd(ctx context.Context, db postgres.DB) (archiveEnd, error) {
	end, err := queries.On(db).GetArchiveEnd(ctx)
	return archiveEnd{end.Until}, err
}

// covers reports whether a line may have been booked in the time that is archived.
func (end archiveEnd) covers(line rail.BookedLine) bool {
	if end.IsZero() {
		return false
	}
	if line.At.IsZero() {
		return !line.Day.After(calendar.DayOf(end.Time))
	}
	return !line.At.After(end.Time)
}

// refuse fails if it covers any of some lines, which would otherwise all look like money that the bank has never seen.
func (end archiveEnd) refuse(lines ...rail.BookedLine) error {
	if slices.ContainsFunc(lines, end.covers) {
		return problem.Archived("The bank's side of the lines up to " + end.Format(time.RFC3339))
	}
	return nil
}

// withoutArchived leaves out a reference's old lines, if the bank's side of them is gone too. They had no break when
// it went. So a later line, such as a late return or another credit under the same reference, is judged by itself.
func (end archiveEnd) withoutArchived(ours ourSide, stored storedLines) storedLines {
	isOld := func(m movement) bool { return m.earliest.Before(end.Add(24 * time.Hour)) }
	if end.IsZero() || ours.outgoing || len(ours.bookedBreaks)+len(ours.sendBacks) > 0 || slices.ContainsFunc(ours.expected, isOld) {
		return stored
	}
	return storedLines{slices.DeleteFunc(stored.merged, end.covers), slices.DeleteFunc(stored.uploaded, end.covers)}
}
