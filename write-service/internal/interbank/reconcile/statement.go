package reconcile

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/go-json-experiment/json"
	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/domain/approval"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/interbank/statement"
	"github.com/wonjang/wonjang/write-service/internal/platform/calendar"
	"github.com/wonjang/wonjang/write-service/internal/store/matching"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

// Statement is the record of a file that was taken in, and of what it showed at the time.
type Statement struct {
	ID         id.Statement
	Route      string
	Format     string
	Entries    int
	Matched    int // how many lines agreed with the books
	Breaks     int // how many it opened
	Requests   int // how many resolutions it asked a second operator for
	Warnings   []statement.Message
	Periods    []statement.Period
	UploadedBy id.Operator // zero if it was fetched
	ReceivedAt time.Time
	Unfinished bool     // matching is in progress, or was cut short
	Reading    *Reading // nil if it was stored by a release that kept none

	// LinesInBreaks is how many of its lines are under a reference that has a break now, whichever file opened it.
	LinesInBreaks int
	WithdrawnAt   time.Time

	// A list leaves these out.
	Effects    []Effect
	Withdrawal id.Approval // the request to withdraw it that is pending or was approved, if any
	Preview    *Preview    // only of a dry run
}

// Effect is a change to a transfer that an upload asks a second operator for.
type Effect struct {
	Transfer id.Transfer
	Becomes  transfer.Status
	Request  id.Approval // zero in a dry run
}

// Line is one of a statement's lines, with how it stands against the books.
type Line struct {
	rail.BookedLine
	Transfer id.Transfer // that the bank has under its reference, if any
	Matches  bool        // it agrees with the books
	Replaced bool        // a later file has corrected it
	Differs  bool        // its reference has a break, or would get one
	Break    id.Break    // zero in a dry run
}

func statementOf(row queries.Statement) Statement {
	s := Statement{
		ID: row.ID, Route: row.Route, Format: row.Format, Entries: row.Entries, Matched: row.Matched, Breaks: row.Breaks, Requests: row.Requests,
		UploadedBy: row.UploadedBy, ReceivedAt: row.ReceivedAt, Unfinished: row.FinishedAt.IsZero(), WithdrawnAt: row.WithdrawnAt,
	}
	// Only beginStatement writes these, from the same types.
	_ = json.Unmarshal(row.Warnings, &s.Warnings)
	_ = json.Unmarshal(row.Periods, &s.Periods)
	if len(row.Reading) > 0 && json.Unmarshal(row.Reading, &s.Reading) == nil {
		s.Warnings = s.Reading.Warnings // which can be worded in either language
	}
	return s
}

// ListStatements returns up to limit statements older than before, newest first.
func ListStatements(ctx context.Context, db postgres.DB, before id.Statement, limit int) ([]Statement, error) {
	rows, err := queries.On(db).ListStatements(ctx, before, limit)
	statements := make([]Statement, len(rows))
	for i, row := range rows {
		statements[i] = statementOf(row)
	}
	if err != nil {
		return nil, err
	}
	return statements, countLinesInBreaks(ctx, db, statements)
}

// FindStatement returns one statement.
func FindStatement(ctx context.Context, db postgres.DB, wanted id.Statement) (Statement, error) {
	return findStatement(ctx, db, wanted, nil)
}

// findStatement counts the statement's lines that are in breaks, unless it is given their number.
func findStatement(ctx context.Context, db postgres.DB, wanted id.Statement, inBreaks *int) (Statement, error) {
	row, err := queries.Expecting("statement", db).GetStatement(ctx, wanted)
	if err != nil {
		return Statement{}, err
	}
	found := []Statement{statementOf(row)}
	if inBreaks != nil {
		found[0].LinesInBreaks = *inBreaks
	} else if err := countLinesInBreaks(ctx, db, found); err != nil {
		return Statement{}, err
	}
	s := found[0]
	requests, err := queries.On(db).ListRequestsOfStatement(ctx, wanted, maxEffects)
	for _, request := range requests {
		switch status := approval.Status(request.Status); {
		case approval.Kind(request.Kind) == approval.Resolution:
			s.Effects = append(s.Effects, Effect{Transfer: request.TransferID, Becomes: transfer.Posted, Request: request.ID})
		case status == approval.Approved, status == approval.Pending && s.Withdrawal.IsZero():
			s.Withdrawal = request.ID
		}
	}
	return s, err
}

func countLinesInBreaks(ctx context.Context, db postgres.DB, statements []Statement) error {
	var routes []string
	var ids [][16]byte
	for _, s := range statements {
		if s.WithdrawnAt.IsZero() {
			routes, ids = append(routes, s.Route), append(ids, s.ID)
		}
	}
	counts, err := queries.On(db).CountLinesInBreaks(ctx, routes, ids)
	for _, count := range counts {
		statements[slices.IndexFunc(statements, func(s Statement) bool { return s.ID == count.StatementID })].LinesInBreaks = count.Lines
	}
	return err
}

// LineCursor marks the last line of a page, so that the next page can start after it.
type LineCursor struct {
	Row       int          `json:"r"`
	Reference string       `json:"f"`
	Day       time.Time    `json:"d"`
	Amount    money.Amount `json:"a"`
}

// ListLines returns a page of a statement's lines in the order of its file, and the cursor for the next
// if there is one. A fetched statement has only the lines that no earlier fetch had brought.
func (r *Reconciler) ListLines(ctx context.Context, of id.Statement, after *LineCursor, limit int) (_ []Line, next *LineCursor, err error) {
	db := r.Pool
	s, err := queries.Expecting("statement", db).GetStatement(ctx, of)
	if err != nil {
		return nil, nil, err
	}
	last := *cmp.Or(after, &LineCursor{})
	booked, err := matching.LinesOfStatement(ctx, db, of, rail.BookedLine{Row: last.Row, Reference: last.Reference, Day: last.Day, Amount: last.Amount}, limit+1)
	if err != nil {
		return nil, nil, err
	}
	if len(booked) > limit {
		last := booked[limit-1]
		booked, next = booked[:limit], &LineCursor{last.Row, last.Reference, last.Day, last.Amount}
	}
	m := &matcher{Reconciler: r, route: s.Route}
	c, err := m.loadComparer(ctx, db, clock.Now(), nil)
	if err == nil {
		err = c.archived.refuse(booked...)
	}
	if err != nil {
		return nil, nil, err
	}
	in, err := m.loadBatch(ctx, db, c, slices.Compact(slices.Sorted(slices.Values(referencesOf(booked)))), nil)
	lines := make([]Line, len(booked))
	for i, line := range booked {
		ours, itsBreak := in.ours[line.Reference], in.breaks[line.Reference]
		theirs := c.theirSideOf(ours, in.stored[line.Reference])
		switch lines[i] = (Line{BookedLine: line, Transfer: ours.transfer}); {
		case !s.WithdrawnAt.IsZero(), line.Times == 0:
		case hasLine(theirs.replaced, line) && !hasLine(theirs.lines, line):
			lines[i].Replaced = true
		case !itsBreak.ID.IsZero():
			lines[i].Differs, lines[i].Break = true, itsBreak.ID
		default:
			lines[i].Matches = c.compareWithBreak(ours, theirs, Break{}).finding == agreed
		}
	}
	return lines, next, err
}

func referencesOf(lines []rail.BookedLine) []string {
	references := make([]string, len(lines))
	for i, line := range lines {
		references[i] = line.Reference
	}
	return references
}

// auditDetails leaves the warnings out, because they quote the file.
func (s Statement) auditDetails(repeated bool) map[string]any {
	return map[string]any{
		"statement_id": s.ID, "route": s.Route, "entries": s.Entries, "matched": s.Matched, "breaks": s.Breaks, "requests": s.Requests, "seen": repeated,
	}
}

// addRoute starts the record of the periods that the route's statements cover, if it has none yet.
func (m *matcher) addRoute(ctx context.Context, tx pgx.Tx) error {
	return queries.On(tx).AddStatementRoute(ctx, queries.AddStatementRouteParams{
		Route: m.route, Today: calendar.DayOf(clock.Now()), ClearingNumber: ledger.ClearingAccount.Number(m.Network.Currency),
	})
}

// beginStatement records a file that has been read, and saves the answers that it was read with.
// If the same file was begun before, it returns that statement instead.
func (m *matcher) beginStatement(ctx context.Context, file savedFile, read Statement) (begun Statement, err error) {
	// Neither times nor the valid text of a warning can fail to be written.
	periods, _ := json.Marshal(read.Periods)
	warnings, _ := json.Marshal(statement.Texts(read.Warnings, statement.English))
	reading, err := json.Marshal(read.Reading, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return begun, err
	}
	err = m.withRouteLock(ctx, func(tx pgx.Tx) error {
		if err := m.addRoute(ctx, tx); err != nil {
			return err
		}
		row, err := queries.On(tx).BeginStatement(ctx, queries.BeginStatementParams{
			StatementID: read.ID, Route: m.route, Digest: file.digest, Format: read.Format, Entries: read.Entries,
			Periods: periods, Warnings: warnings, UploadedBy: m.uploader, Reading: reading,
		})
		if err != nil {
			return err
		}
		if begun = statementOf(row); m.isFetching() {
			return queries.On(tx).AddRouteAccounts(ctx, read.Reading.Accounts, m.route)
		}
		if err := begun.checkSameLines(read); err != nil || len(file.Answers) == 0 {
			return err
		}
		return m.saveLayout(ctx, tx, m.origin.Does("layout.set", LayoutObject(m.route)), Answering(file.Answers...))
	})
	return begun, err
}

// addCoveredPeriods records that every line of some periods is stored.
func (m *matcher) addCoveredPeriods(ctx context.Context, periods []statement.Period) error {
	return m.withRouteLock(ctx, func(tx pgx.Tx) error {
		q := queries.On(tx)
		if s, err := q.GetStatement(ctx, m.statement); err != nil || !s.WithdrawnAt.IsZero() {
			return err // it was withdrawn while it was being matched
		}
		for _, p := range periods {
			err := q.AddCoveredPeriod(ctx, queries.AddCoveredPeriodParams{Route: m.route, StartsAt: p.From, EndsAt: p.To})
			if err == nil && m.isFetching() {
				err = q.AddPeriodCoveredByFetch(ctx, queries.AddPeriodCoveredByFetchParams{
					Route: m.route, StartsAt: p.From, EndsAt: p.To, Grace: m.settings().Statements.Grace,
				})
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// finishStatement marks the statement as matched. If two processes had the same file at once,
// the figures of the first to finish are kept, and the file counts as repeated for the other.
func (m *matcher) finishStatement(ctx context.Context, act audit.Act, matched int, inBreaks *int) (s Statement, repeated bool, err error) {
	err = m.withRouteLock(ctx, func(tx pgx.Tx) error {
		finished, err := queries.On(tx).FinishStatement(ctx, matched, m.statement)
		if err != nil {
			return err
		}
		repeated = finished == 0
		if s, err = findStatement(ctx, tx, m.statement, inBreaks); err != nil {
			return err
		}
		return m.Trail.Write(ctx, tx, clock.Now(), act.Allowed(s.auditDetails(repeated)))
	})
	return s, repeated, err
}
