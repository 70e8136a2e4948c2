package periods

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/postgres"
)

// To detach a period or to attach it, other partitions are filled in a schema of their own, and then take the place of the period's.
const (
	live    = "public"
	staging = "wonjang_staging"

	blocksAtOnce    = 1024
	transfersAtOnce = 5000
	swapPatience    = 10 * time.Minute
)

// withStaging gives work empty partitions, and drops them unless it has swapped them in.
func (s *Session) withStaging(ctx context.Context, work func() error) error {
	const drop = `DROP SCHEMA IF EXISTS ` + staging + ` CASCADE`
	defer s.conn.Exec(context.WithoutCancel(ctx), drop) //nolint:errcheck // the next run drops it too
	// A check that was added without being validated may not hold for old rows, so it waits until they are in.
	commands, err := s.unvalidatedChecks(ctx, `ALTER TABLE %s DROP CONSTRAINT %I`)
	if err != nil {
		return err
	}
	_, err = s.conn.Exec(ctx, fmt.Sprintf(`%s; CREATE SCHEMA %[2]s; SET LOCAL search_path = %[2]s, %[3]s;
		SELECT create_partitions(%[4]d), index_period(%[4]d); ALTER TABLE %[5]s DISABLE TRIGGER stays; %[6]s`,
		drop, staging, live, s.Number, s.partition(staging, "transfers"), commands))
	if err != nil {
		return err
	}
	return work()
}

// unvalidatedChecks returns a command for each, from a format for its staged table, its name and its definition.
func (s *Session) unvalidatedChecks(ctx context.Context, format string) (string, error) {
	commands, err := postgres.All(ctx, s.conn, pgx.RowTo[string], `
		SELECT format($1::text, $2::text || '.' || parent || '_' || $3::integer, conname, pg_get_constraintdef(oid))
		FROM unnest(partitioned_tables()) parent JOIN pg_constraint ON conrelid = parent::regclass WHERE contype = 'c' AND NOT convalidated`, format, staging, s.Number)
	return strings.Join(commands, "; "), err
}

// eachBlock runs a statement for each range of a table's pages, which it has as the rows whose ctid is from $1 and below $2.
func (s *Session) eachBlock(ctx context.Context, table, statement string, more ...any) error {
	var blocks int64
	if err := s.conn.QueryRow(ctx, `SELECT pg_relation_size($1::text::regclass) / current_setting('block_size')::integer`, table).Scan(&blocks); err != nil {
		return err
	}
	for from := int64(0); from < blocks; from += blocksAtOnce {
		bounds := []any{fmt.Sprintf("(%d,0)", from), fmt.Sprintf("(%d,0)", from+blocksAtOnce)}
		if err := withLocks(ctx, lockPatience, func() error {
			_, err := s.conn.Exec(ctx, statement, append(bounds, more...)...)
			return err
		}); err != nil {
			return err
		}
	}
	return nil
}

const inBlocks = `ctid >= $1::text::tid AND ctid < $2::text::tid`

// table returns the parent whose name starts in a way.
func (s *Session) table(start string) Table {
	return s.Tables[slices.IndexFunc(s.Tables, func(t Table) bool { return strings.HasPrefix(t.Name, start) })]
}

// copyWhere returns the statement that stages those of a table's rows which meet a condition.
func (s *Session) copyWhere(t Table, condition string) string {
	return `INSERT INTO ` + s.partition(staging, t.Name) + ` (` + t.list() + `) SELECT ` + t.list() + ` FROM ` + s.partition(live, t.Name) +
		` WHERE ` + condition + ` ON CONFLICT DO NOTHING`
}

// stageTransfers stages the transfers whose ids a query returns, as they are now, with their audit records.
func (s *Session) stageTransfers(ctx context.Context, query string, args ...any) error {
	ids, err := postgres.All(ctx, s.conn, pgx.RowTo[[16]byte], query, args...)
	if err != nil {
		return err
	}
	for some := range slices.Chunk(ids, transfersAtOnce) {
		batch := &pgx.Batch{}
		batch.Queue(`DELETE FROM `+s.partition(staging, "transfers")+` WHERE id = ANY ($1)`, some)
		batch.Queue(s.copyWhere(s.table("transfers"), `id = ANY ($1)`), some)
		batch.Queue(s.copyWhere(s.table("audit"), `object_id = ANY ($1)`), some)
		if err := s.conn.SendBatch(ctx, batch).Close(); err != nil {
			return err
		}
	}
	return nil
}

// swap puts the staged partitions in the place of the period's, and gives it a state. They have every change
// to a transfer from before a moment. Prepare runs once nothing else can use history, and record runs last.
func (s *Session) swap(ctx context.Context, state string, staged Moment, prepare func() error, record func(pgx.Tx) error) error {
	checks, err := s.unvalidatedChecks(ctx, `ALTER TABLE %s ADD CONSTRAINT %I %s`)
	if err != nil {
		return err
	}
	var parents, old, fresh, moves []string
	for _, t := range s.Tables {
		parents, old = append(parents, "ONLY "+t.Name), append(old, s.partition(live, t.Name))
		fresh, moves = append(fresh, s.partition(staging, t.Name)), append(moves, `ALTER TABLE `+s.partition(staging, t.Name)+` SET SCHEMA `+live)
	}
	// The first lock stops no transfer, and outwaits an autovacuum. That of accounts lets the commits under way end before any table that they need is taken.
	lock := `SET LOCAL lock_timeout = '5s'; LOCK TABLE ` + strings.Join(slices.Concat(old, fresh), ", ") + ` IN SHARE UPDATE EXCLUSIVE MODE;
		SET LOCAL lock_timeout = '100ms'; LOCK TABLE accounts IN EXCLUSIVE MODE; LOCK TABLE ` + strings.Join(slices.Concat(parents, old), ", ")
	replace := fmt.Sprintf(`%s; ALTER TABLE %s ENABLE TRIGGER stays; DROP TABLE %s; %s; SELECT attach_partitions(%d); UPDATE periods SET state = '%s' WHERE number = %[5]d`,
		checks, s.partition(staging, "transfers"), strings.Join(old, ", "), strings.Join(moves, "; "), s.Number, state)

	return withLocks(ctx, swapPatience, func() error {
		return pgx.BeginFunc(ctx, s.conn, func(tx pgx.Tx) error { // so the session's own statements are in it too
			if _, err := tx.Exec(ctx, lock); err != nil {
				return err
			}
			if err := prepare(); err != nil {
				return err
			}
			if err := s.stageTransfers(ctx, `SELECT id FROM changed_transfers WHERE period = $1 AND changed_by >= $2`, s.Number, staged.changedBefore); err != nil {
				return err
			}
			if _, err := tx.Exec(ctx, replace); err != nil {
				return err
			}
			return record(tx)
		})
	})
}
