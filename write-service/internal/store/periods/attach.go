package periods

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"time"

	"github.com/jackc/pgx/v5"
)

const bytesAtOnce = 4 << 20

// Loader stages a table's rows, as CopyOut wrote them.
type Loader func(Table, io.Reader) error

// Attach gives the period the rows that fill loads, in one commit with whatever record does. The transfers
// that stayed in the database are newer than those, and so are the erasures since its files were written.
func (s *Session) Attach(ctx context.Context, fill func(Loader) error, record func(pgx.Tx) error) error {
	return s.withStaging(ctx, func() error {
		if err := fill(func(t Table, rows io.Reader) error { return s.load(ctx, t, rows) }); err != nil {
			return err
		}
		staged, err := s.Now(ctx)
		if err != nil {
			return err
		}
		if err := s.stageTransfers(ctx, `SELECT id FROM `+s.partition(live, "transfers")); err != nil {
			return err
		}
		if err := s.eraseStaged(ctx); err != nil {
			return err
		}
		for _, t := range s.Tables {
			if _, err := s.conn.Exec(ctx, `SET LOCAL lock_timeout = '5s'; ANALYZE `+s.partition(staging, t.Name)); err != nil {
				return err
			}
		}
		if err := s.swap(ctx, Archived, staged, func() error { return nil }, record); err != nil {
			return err
		}
		return s.eraseSince(ctx, live, staged.erasedBefore) // for whoever was erased in the meantime
	})
}

func (s *Session) load(ctx context.Context, t Table, rows io.Reader) error {
	lines, statement := bufio.NewReader(rows), `COPY `+s.partition(staging, t.Name)+` (`+t.list()+`) FROM STDIN`
	var piece bytes.Buffer
	for ended := false; !ended; piece.Reset() {
		if _, err := io.CopyN(&piece, lines, bytesAtOnce); err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		rest, err := lines.ReadBytes('\n')
		if ended = errors.Is(err, io.EOF); err != nil && !ended {
			return err
		}
		piece.Write(rest)
		if _, err := s.conn.Conn().PgConn().CopyFrom(ctx, &piece, statement); err != nil {
			return err
		}
	}
	return nil
}

// eraseStaged lends the staged transfers their parent's trigger, which erases from the table of keys too.
func (s *Session) eraseStaged(ctx context.Context) error {
	table := s.partition(staging, "transfers")
	if _, err := s.conn.Exec(ctx, `CREATE TRIGGER lent AFTER UPDATE ON `+table+` FOR EACH ROW EXECUTE FUNCTION erase_from_keys()`); err != nil {
		return err
	}
	if err := s.eraseSince(ctx, staging, s.ErasedBefore); err != nil {
		return err
	}
	_, err := s.conn.Exec(ctx, `SET LOCAL lock_timeout = '5s'; DROP TRIGGER lent ON `+table)
	return err
}

// FinishErasing repeats the last step of Attach, in case that was cut short.
func (s *Session) FinishErasing(ctx context.Context) error {
	return s.eraseSince(ctx, live, s.ErasedBefore)
}

// eraseSince does to the period's transfers what erase_from_transfers would have done for the customers who were
// erased since a time. Their names are gone, so every memo to them goes, and not only those that named them.
func (s *Session) eraseSince(ctx context.Context, schema string, since time.Time) error {
	var leavers, accounts [][16]byte
	var numbers []string
	err := s.conn.QueryRow(ctx, `SELECT array_agg(c.id), array_remove(array_agg(a.id), NULL), array_remove(array_agg(a.number), NULL)
		FROM customers c LEFT JOIN accounts a ON a.id = ANY (c.account_ids) WHERE c.erased_at >= $1`, since).Scan(&leavers, &accounts, &numbers)
	if err != nil || len(leavers) == 0 {
		return err
	}
	target := s.partition(staging, "transfers")
	if schema == live {
		target = "transfers" // since a partition refuses a change that names it
	}
	return s.eachBlock(ctx, s.partition(schema, "transfers"), `UPDATE `+target+`
		SET memo = '', request_hash = CASE memo WHEN '' THEN request_hash ELSE '' END, sender = (sender::jsonb || '{"name": ""}')::json,
		    idempotency_key = CASE WHEN caller_id = ANY ($4) THEN 'erased ' || gen_random_uuid() ELSE idempotency_key END
		WHERE period = $3 AND `+inBlocks+`
		  AND (caller_id = ANY ($4) OR source_account_id = ANY ($5) OR rail <> 'interbank' AND destination_account_number = ANY ($6))
		  AND (memo <> '' OR sender ->> 'name' <> '' OR caller_id = ANY ($4) AND idempotency_key NOT LIKE 'erased %')`, s.Number, leavers, accounts, numbers)
}
