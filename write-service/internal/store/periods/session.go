package periods

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

// Session works on one period as the database's owner. Only one can be open at a time, in all processes.
//
// Seals and the feed wait for the oldest transaction that has written, so it writes in many short ones.
type Session struct {
	queries.GetPeriodRow
	Tables []Table

	conn *pgxpool.Conn
}

// Table is one of the partitioned tables.
type Table struct {
	Name    string   `json:"table"`
	Columns []string `json:"columns"`
}

func (t Table) list() string {
	quoted := make([]string, len(t.Columns))
	for i, name := range t.Columns {
		quoted[i] = pgx.Identifier{name}.Sanitize()
	}
	return strings.Join(quoted, ", ")
}

// Begin returns a session, which must be closed.
func Begin(ctx context.Context, pool *pgxpool.Pool, number int) (*Session, error) {
	conn, err := pool.Acquire(ctx)
	if err != nil {
		return nil, fmt.Errorf("reach the ledger: %w", err)
	}
	s := &Session{conn: conn}
	if err := s.begin(ctx, number); err != nil {
		s.Close(ctx)
		return nil, err
	}
	return s, nil
}

func (s *Session) begin(ctx context.Context, number int) error {
	var owns, alone bool
	err := s.conn.QueryRow(ctx, `SELECT pg_has_role(relowner, 'USAGE'), pg_try_advisory_lock(hashtext('archiving of periods')) FROM pg_class WHERE oid = 'periods'::regclass`).
		Scan(&owns, &alone)
	switch {
	case err != nil:
		return err
	case !owns:
		return errors.New("the login does not own the ledger's tables: give the one that runs `write-service migrate`")
	case !alone:
		return errors.New("another archive, detach or attach is running")
	}
	// Whole partitions are read here, and written to files in forms that any server reads.
	if _, err := s.conn.Exec(ctx, `SET enable_seqscan = on; SET plan_cache_mode = force_custom_plan; SET datestyle = ISO; SET bytea_output = hex`); err != nil {
		return err
	}
	if s.GetPeriodRow, err = queries.On(s.conn).GetPeriod(ctx, number); errors.Is(err, pgx.ErrNoRows) {
		return fmt.Errorf("there is no period %d: `write-service periods` lists them", number)
	} else if err != nil {
		return err
	}
	s.Tables, err = postgres.All(ctx, s.conn, pgx.RowToStructByPos[Table], `
		SELECT parent, ARRAY(SELECT attname::text FROM pg_attribute WHERE attrelid = parent::regclass AND attnum > 0 AND NOT attisdropped ORDER BY attnum)
		FROM unnest(partitioned_tables()) parent`)
	return err
}

// Close ends the session's connection, and with that its lock.
func (s *Session) Close(ctx context.Context) {
	_ = s.conn.Conn().Close(ctx) // the lock goes however it ends
	s.conn.Release()
}

// partition names the period's table of a parent, in a schema.
func (s *Session) partition(schema, parent string) string {
	return pgx.Identifier{schema, fmt.Sprintf("%s_%d", parent, s.Number)}.Sanitize()
}

// Moment is what is known to be in whatever is read after it.
type Moment struct {
	changedBefore uint64    // every change to a transfer by a lower transaction id
	erasedBefore  time.Time // every erasure that was approved earlier
}

// Now returns the present Moment. The minute allows for an approval that has its time, and has yet to commit.
func (s *Session) Now(ctx context.Context) (m Moment, err error) {
	err = s.conn.QueryRow(ctx, `SELECT pg_snapshot_xmin(pg_current_snapshot()),
		least(now() - interval '1 minute', (SELECT min(c.erased_at) FROM pending_erasures p JOIN customers c ON c.id = p.customer_id))`).
		Scan(&m.changedBefore, &m.erasedBefore)
	return m, err
}

// CopyOut writes a table's rows of the period, a line each, in the text format of PostgreSQL's COPY.
func (s *Session) CopyOut(ctx context.Context, t Table, out io.Writer) (rows int64, err error) {
	tag, err := s.conn.Conn().PgConn().CopyTo(ctx, out, `COPY `+s.partition(live, t.Name)+` (`+t.list()+`) TO STDOUT`)
	return tag.RowsAffected(), err
}

// CountSealedRows returns how many of the period's rows its checkpoints should seal.
func (s *Session) CountSealedRows(ctx context.Context) (rows int64, err error) {
	err = s.conn.QueryRow(ctx, `SELECT (SELECT count(*) FROM ledger_transactions WHERE period = $1)
		+ (SELECT count(*) FROM ledger_entries WHERE period = $1) + (SELECT count(*) FROM audit_events WHERE period = $1)`, s.Number).Scan(&rows)
	return rows, err
}

// MarkArchived records the files that were written after a moment, in one commit with whatever record does.
func (s *Session) MarkArchived(ctx context.Context, manifestHash []byte, after Moment, record func(pgx.Tx) error) error {
	var latest time.Time
	err := s.conn.QueryRow(ctx, `SELECT greatest($2::timestamptz, max(effective_at)) FROM ledger_transactions WHERE period = $1`, s.Number, s.EndedAt).Scan(&latest)
	if err != nil {
		return err
	}
	return pgx.BeginFunc(ctx, s.conn, func(tx pgx.Tx) error {
		_, err := tx.Exec(ctx, `WITH in_files AS (DELETE FROM changed_transfers WHERE period = $1 AND changed_by < $2)
			UPDATE periods SET state = 'archived', archived_at = now(), manifest_sha256 = $3, latest_at = $4, erased_before = $5 WHERE number = $1`,
			s.Number, after.changedBefore, manifestHash, latest, after.erasedBefore)
		if err != nil {
			return err
		}
		return record(tx)
	})
}
