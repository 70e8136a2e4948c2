package journal

import (
	"context"
	"time"

	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

// ifAttached reads a page, unless it would start in history that is detached. It asks before
// and after, since a period may be attached or detached while the page is read.
func ifAttached(ctx context.Context, db postgres.DB, startsBefore func(queries.GetArchiveEndRow) bool, read func() error) error {
	check := func() error {
		end, err := queries.On(db).GetArchiveEnd(ctx)
		if err == nil && !end.Until.IsZero() && startsBefore(end) {
			return problem.Archived("History up to " + end.Until.Format(time.RFC3339Nano))
		}
		return err
	}
	if err := check(); err != nil {
		return err
	}
	if err := read(); err != nil {
		return err
	}
	return check()
}

// AfterArchive returns the cursor before the first transaction that is attached.
func AfterArchive(ctx context.Context, db postgres.DB) (Cursor, error) {
	end, err := queries.On(db).GetArchiveEnd(ctx)
	return Cursor{Commit: end.FirstCommit, Older: tally{Since: end.FirstCommit}, Newer: tally{Since: end.FirstCommit}}, err
}
