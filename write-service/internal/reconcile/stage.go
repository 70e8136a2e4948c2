package reconcile

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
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

// flush stages the pending lines. One that names an attempt on this route, or a credit
// by its UETR, gets the reference that the bank knows it by.
func (s *stage) flush(ctx context.Context) error {
	lines, named, uetrs := make([]Line, len(s.pending)), make([]transfer.Reference, len(s.pending)), make([]transfer.UETR, len(s.pending))
	var wanted []id.Transfer
	for i, l := range s.pending {
		lines[i] = Line{Day: l.Day, Amount: l.Amount, Currency: l.Currency, Times: 1, At: l.At, EntryID: l.EntryID, Note: l.Note, Row: l.Row}
		if lines[i].Doubtful = l.Standing != statement.Booked; l.Standing == statement.Cancelled {
			lines[i].Times = 0
		}
		lines[i].Reference, named[i].Transfer = namesOf(l)
		if !strings.HasPrefix(lines[i].Reference, "pay_") {
			uetrs[i] = uetrOf(l)
		}
		wanted = append(wanted, named[i].Transfer, uetrs[i].Reference().Transfer)
	}
	s.pending = s.pending[:0]
	transfers, err := postgres.All(ctx, s.conn, scanTransfer, selectTransfers+`WHERE id = ANY ($1)`, slices.DeleteFunc(wanted, id.Transfer.IsZero))
	if err != nil {
		return err
	}
	attempts := make(map[transfer.Reference]transfer.Reference, len(transfers))
	for _, t := range transfers {
		for _, attempt := range attemptsOn(t, s.route) {
			attempts[attempt] = attempt
			if whole := (transfer.Reference{Transfer: t.ID}); attempts[whole].Attempt == 0 || attempt == t.Paying() {
				attempts[whole] = attempt // what the transfer's id stands for
			}
		}
	}
	byUETR, err := s.creditsNamed(ctx, uetrs)
	if err != nil {
		return err
	}
	for i := range lines {
		lines[i].Reference = cmp.Or(byUETR[uetrs[i]], lines[i].Reference)
		named[i] = cmp.Or(attempts[uetrs[i].Reference()], attempts[named[i]])
	}
	credited, err := s.credited(ctx, lines, named)
	if err != nil {
		return err
	}
	for i := range lines {
		if named[i].Attempt > 0 && (lines[i].Amount < 0 || !credited[lines[i].Reference]) {
			lines[i].Reference = named[i].String()
		}
		if strings.HasPrefix(lines[i].Reference, "pay_") && lines[i].Amount < 0 {
			lines[i].Note = "" // the transfer has its memo, and stored bytes count
		}
	}
	return copyRows(ctx, s.conn, "staged", lineColumns, lines, lineValues)
}

// creditsNamed returns the references of the credits that have some UETRs.
func (s *stage) creditsNamed(ctx context.Context, uetrs []transfer.UETR) (map[transfer.UETR]string, error) {
	var wanted []string
	for _, uetr := range uetrs {
		if uetr != "" {
			wanted = append(wanted, string(uetr))
		}
	}
	references := map[transfer.UETR]string{}
	if len(wanted) == 0 {
		return references, nil
	}
	var uetr, reference string
	rows, _ := s.conn.Query(ctx, `SELECT uetr::text, (SELECT idempotency_key FROM transfers WHERE id = transfer_id)
		FROM credit_uetrs WHERE uetr = ANY ($1::text[]::uuid[])`, wanted)
	_, err := pgx.ForEachRow(rows, []any{&uetr, &reference}, func() error {
		references[transfer.UETR(uetr)] = reference
		return nil
	})
	return references, err
}

// credited returns the references of credits among the lines that name an attempt. Whoever
// sends the bank money writes its memo, and must not be able to pass it off as a return.
func (s *stage) credited(ctx context.Context, lines []Line, named []transfer.Reference) (map[string]bool, error) {
	var doubtful []string
	for i, l := range lines {
		if l.Amount > 0 && named[i].Attempt > 0 {
			doubtful = append(doubtful, l.Reference)
		}
	}
	credits, err := postgres.All(ctx, s.conn, scanTransfer, creditsSQL, s.route, doubtful)
	credited := make(map[string]bool, len(credits))
	for _, credit := range credits {
		credited[credit.Key.Text] = true
	}
	return credited, err
}

func uetrOf(l statement.Line) transfer.UETR {
	for _, reference := range l.References {
		if uetr := transfer.ParseUETR(reference); uetr != "" {
			return uetr
		}
	}
	return ""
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
	if noted := ownName.FindString(l.Note); noted != "" && (l.Amount < 0 || l.Standing == statement.Reversal || strings.HasPrefix(noted, "pay_")) {
		named = transferNamed(noted)
	}
	return first, named
}

// each gives take the lines in batches, with those of one reference in the same batch.
func (s *stage) each(ctx context.Context, from id.Statement, fromGateway bool, take func([]Line) error) error {
	if err := s.flush(ctx); err != nil {
		return err
	}
	// WITH HOLD, so that no transaction stays open to hold vacuum back.
	_, err := s.conn.Exec(ctx, `DECLARE sorted NO SCROLL CURSOR WITH HOLD FOR
		SELECT reference, day, amount, currency, sum(times), max(booked_at), max(entry_id), max(note), NULL::uuid, min(file_row), 0, bool_or(doubtful)
		FROM staged GROUP BY 1, 2, 3, 4 ORDER BY 1, 2, 3, 4`)
	var lines []Line
	for more := true; err == nil && more; {
		var fetched []Line
		if fetched, err = postgres.All(ctx, s.conn, scanLine, fmt.Sprintf(`FETCH %d FROM sorted`, batchSize)); err != nil {
			break
		}
		for i := range fetched {
			if fetched[i].Statement = from; fromGateway {
				fetched[i].Fetched = fetched[i].Times
			}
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
