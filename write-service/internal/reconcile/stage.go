package reconcile

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/statement"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

var ownName = regexp.MustCompile(`pay_[0-9a-z]{26}_\d|trf_[0-9a-z]{26}`)

// stage holds a file's lines in a temporary table until the whole file has been read,
// so that a fault in its last row stores nothing. PostgreSQL then sorts and counts
// them, which brings a reference's lines together without holding any in memory.
type stage struct {
	conn    *pgxpool.Conn
	route   string
	pending []statement.Line
}

func openStage(ctx context.Context, pool *pgxpool.Pool, route string) (*stage, error) {
	conn, err := pool.Acquire(ctx)
	if err != nil {
		return nil, err
	}
	s := &stage{conn: conn, route: route}
	_, err = conn.Exec(ctx, `SET work_mem = '32MB'; SET enable_hashagg = off;
		CREATE TEMPORARY TABLE staged AS SELECT`+lineColumns+`FROM statement_lines WITH NO DATA`)
	if err != nil {
		s.close(ctx)
	}
	return s, err
}

// close ends the session, and with it the table, the cursor and the settings.
func (s *stage) close(ctx context.Context) {
	_ = s.conn.Conn().Close(context.WithoutCancel(ctx))
	s.conn.Release()
}

func (s *stage) add(ctx context.Context, line statement.Line) error {
	if s.pending = append(s.pending, line); len(s.pending) < batchSize {
		return nil
	}
	return s.flush(ctx)
}

// flush stages the pending lines. One that names a transfer which took this route
// gets the reference of that attempt.
func (s *stage) flush(ctx context.Context) error {
	lines, named := make([]Line, len(s.pending)), make([]id.Transfer, len(s.pending))
	for i, l := range s.pending {
		lines[i] = Line{Day: l.Day, Amount: l.Amount, Currency: l.Currency, Times: 1, At: l.At, EntryID: l.EntryID, Note: l.Note, Row: l.Row}
		lines[i].Reference, named[i] = namesOf(l)
	}
	s.pending = s.pending[:0]
	transfers, err := postgres.All(ctx, s.conn, scanTransfer, selectTransfers+`WHERE id = ANY ($1)`, slices.DeleteFunc(slices.Clone(named), id.Transfer.IsZero))
	if err != nil {
		return err
	}
	// Whoever sends the bank money writes its memo, and must not be able to pass it off as a return.
	var doubtful []string
	for i, l := range lines {
		if l.Amount > 0 && !named[i].IsZero() {
			doubtful = append(doubtful, l.Reference)
		}
	}
	credits, err := postgres.All(ctx, s.conn, scanTransfer, creditsSQL, s.route, doubtful)
	if err != nil {
		return err
	}
	credited := make(map[string]bool, len(credits))
	for _, credit := range credits {
		credited[credit.Key.Text] = true
	}
	attempts := make(map[id.Transfer]transfer.Reference, len(transfers))
	for _, t := range transfers {
		if attempt, took := attemptOn(t, s.route); took {
			attempts[t.ID] = attempt
		}
	}
	for i := range lines {
		if attempt, took := attempts[named[i]]; took && (lines[i].Amount < 0 || !credited[lines[i].Reference]) {
			lines[i].Reference = attempt.String()
		}
		if strings.HasPrefix(lines[i].Reference, "pay_") && lines[i].Amount < 0 {
			lines[i].Note = "" // the transfer has its memo, and stored bytes count
		}
	}
	return copyRows(ctx, s.conn, "staged", lineColumns, lines, lineValues)
}

// namesOf returns a line's first reference, and any transfer that it names in another way.
func namesOf(l statement.Line) (first string, named id.Transfer) {
	switch {
	case len(l.References) == 0:
		first = standIn(Line{Day: l.Day, Amount: l.Amount, Currency: l.Currency})
	case strings.HasPrefix(l.References[0], "pay_"):
		return l.References[0], named
	default:
		first = l.References[0]
	}
	for _, reference := range l.References {
		if ownName.MatchString(reference) {
			return first, transferNamed(reference)
		}
	}
	// A memo from another bank may well quote a transfer's id, and then is not about that transfer.
	if noted := ownName.FindString(l.Note); noted != "" && (l.Amount < 0 || strings.HasPrefix(noted, "pay_")) {
		named = transferNamed(noted)
	}
	return first, named
}

// each gives take the lines in batches, with those of one reference in the same batch.
func (s *stage) each(ctx context.Context, from id.Statement, take func([]Line) error) error {
	if err := s.flush(ctx); err != nil {
		return err
	}
	// WITH HOLD, so that no transaction stays open to hold vacuum back.
	_, err := s.conn.Exec(ctx, `DECLARE sorted NO SCROLL CURSOR WITH HOLD FOR
		SELECT reference, day, amount, currency, count(*), max(booked_at), max(entry_id), max(note), NULL::uuid, min(file_row)
		FROM staged GROUP BY 1, 2, 3, 4 ORDER BY 1, 2, 3, 4`)
	var lines []Line
	for more := true; err == nil && more; {
		var fetched []Line
		if fetched, err = postgres.All(ctx, s.conn, scanLine, fmt.Sprintf(`FETCH %d FROM sorted`, batchSize)); err != nil {
			break
		}
		for i := range fetched {
			fetched[i].Statement = from
		}
		lines, more = append(lines, fetched...), len(fetched) == batchSize
		whole := len(lines)
		if more { // the last reference may go on
			if start := slices.IndexFunc(lines, func(l Line) bool { return l.Reference == lines[len(lines)-1].Reference }); start > 0 {
				whole = start
			}
		}
		err, lines = take(lines[:whole]), lines[whole:]
	}
	return err
}
