package reconcile

import (
	"context"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/calendar"
	"github.com/wonjang/wonjang/write-service/internal/ledger"
	"github.com/wonjang/wonjang/write-service/internal/statement"
)

// Statement is a file that was taken in, and what it showed at the time.
type Statement struct {
	ID         id.Statement       `json:"statement_id,omitzero"`
	Route      string             `json:"route"`
	Format     string             `json:"format"`
	Entries    int                `json:"entries"`
	Matched    int                `json:"matched"`  // lines
	Breaks     int                `json:"breaks"`   // that it opened
	Requests   int                `json:"requests"` // for a second operator, that it raised
	Warnings   []string           `json:"warnings"`
	Periods    []statement.Period `json:"periods"`
	UploadedBy id.Operator        `json:"uploaded_by,omitzero"`
	ReceivedAt time.Time          `json:"received_at,omitzero"`
	Unfinished bool               `json:"unfinished,omitzero"`

	digest []byte
}

const selectStatements = `SELECT id, route, format, entries, matched, breaks, requests, warnings, periods, uploaded_by, received_at, finished_at IS NULL FROM statements `

func scanStatement(row pgx.CollectableRow) (s Statement, err error) {
	err = row.Scan(&s.ID, &s.Route, &s.Format, &s.Entries, &s.Matched, &s.Breaks, &s.Requests, &s.Warnings, &s.Periods, &s.UploadedBy, &s.ReceivedAt, &s.Unfinished)
	s.ReceivedAt = s.ReceivedAt.UTC()
	return s, err
}

// ListStatements returns up to limit statements older than before, newest first.
func ListStatements(ctx context.Context, db postgres.Querier, before id.Statement, limit int) ([]Statement, error) {
	return postgres.All(ctx, db, scanStatement, selectStatements+`WHERE id < $1 ORDER BY id DESC LIMIT $2`, before, limit)
}

// FindStatement returns one statement.
func FindStatement(ctx context.Context, db postgres.Querier, wanted id.Statement) (Statement, error) {
	return postgres.One(ctx, db, "statement", scanStatement, selectStatements+`WHERE id = $1`, wanted)
}

func (s Statement) with(summary statement.Summary) Statement {
	s.Format, s.Entries, s.Warnings, s.Periods = summary.Format, summary.Entries, summary.Warnings, summary.Periods
	return s
}

// result is what the audit trail keeps. Warnings quote the file, so they stay out.
func (s Statement) result(seen bool) map[string]any {
	return map[string]any{"statement_id": s.ID, "route": s.Route, "entries": s.Entries, "matched": s.Matched, "breaks": s.Breaks, "requests": s.Requests, "seen": seen}
}

// addRoute starts a route's record. Fetching begins with the bank's first day of
// money to or from the network, and at most a month ago.
func (m *matcher) addRoute(ctx context.Context, tx pgx.Tx) error {
	_, err := tx.Exec(ctx, `INSERT INTO statement_routes (route, first_day)
		SELECT $1, greatest($3::date - 31, coalesce((
			SELECT (posted_at AT TIME ZONE interval '+09:00')::date FROM ledger_entries
			WHERE account_id = (SELECT id FROM accounts WHERE number = $2) AND sequence_no = 1), $3::date))
		WHERE NOT EXISTS (SELECT FROM statement_routes WHERE route = $1) ON CONFLICT DO NOTHING`,
		m.route, ledger.ClearingNumber(m.Network.Currency), calendar.DayOf(clock.Now()))
	return err
}

// begin records a statement, and returns its id: an earlier one, if the file was begun before.
func (m *matcher) begin(ctx context.Context, s Statement) (begun id.Statement, err error) {
	periods, _ := json.Marshal(s.Periods)   // times cannot fail
	warnings, _ := json.Marshal(s.Warnings) // nor can valid text
	err = m.commit(ctx, func(tx pgx.Tx) error {
		if err := m.addRoute(ctx, tx); err != nil {
			return err
		}
		if _, err := m.takeTurn(ctx, tx, routeLane); err != nil {
			return err
		}
		return tx.QueryRow(ctx, `INSERT INTO statements AS s (id, route, digest, format, entries, periods, warnings, uploaded_by)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT (route, digest) DO UPDATE SET matched = s.matched RETURNING id`,
			s.ID, s.Route, s.digest, s.Format, s.Entries, periods, warnings, s.UploadedBy).Scan(&begun)
	})
	return begun, err
}

// finish keeps the figures of the first to get here. Any other has seen the file.
func (m *matcher) finish(ctx context.Context, act audit.Act, matched int) (s Statement, seen bool, err error) {
	err = m.commit(ctx, func(tx pgx.Tx) error {
		if _, err := m.takeTurn(ctx, tx, routeLane); err != nil {
			return err
		}
		finished, err := tx.Exec(ctx, `UPDATE statements SET finished_at = now(), matched = $2 WHERE id = $1 AND finished_at IS NULL`, m.statement, matched)
		if err != nil {
			return err
		}
		seen = finished.RowsAffected() == 0
		if s, err = FindStatement(ctx, tx, m.statement); err != nil {
			return err
		}
		return m.Trail.Write(ctx, tx, clock.Now(), act.Allowed(s.result(seen)))
	})
	return s, seen, err
}
