package migrations

import (
	"context"
	"errors"
	"io/fs"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// Migration 20 asks for the name of the log's current file, which some managed servers refuse. A released
// migration is never edited, so there it finds functions of the same names first. Migration 68 drops them.
const (
	needsStandIns = 20
	standInsPath  = "public, wonjang_stand_ins, pg_catalog"

	createStandIns = `
		SELECT pg_advisory_xact_lock(hashtext('wonjang_stand_ins'));
		CREATE SCHEMA IF NOT EXISTS wonjang_stand_ins;
		CREATE OR REPLACE FUNCTION wonjang_stand_ins.pg_current_wal_lsn() RETURNS pg_lsn LANGUAGE sql RETURN '0/0'::pg_lsn;
		CREATE OR REPLACE FUNCTION wonjang_stand_ins.pg_walfile_name(pg_lsn) RETURNS text LANGUAGE sql
		RETURN lpad(upper(to_hex(greatest((pg_control_recovery()).min_recovery_end_timeline, (pg_control_checkpoint()).timeline_id))), 8, '0')`
)

// upWithStandIns applies the migrations up to that one, if they are due and the server needs stand-ins.
func upWithStandIns(ctx context.Context, config *pgx.ConnConfig, scripts fs.FS) (applied []string, err error) {
	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, `SELECT pg_walfile_name(pg_current_wal_lsn()) WHERE NOT pg_is_in_recovery()`)
	if _, refused := errors.AsType[*pgconn.PgError](err); !refused {
		return nil, err
	}
	var due bool
	if err := conn.QueryRow(ctx, `SELECT to_regclass('operating_mode') IS NULL`).Scan(&due); err != nil || !due {
		return nil, err
	}
	if _, err := conn.Exec(ctx, `SET LOCAL lock_timeout = 0;`+createStandIns); err != nil {
		return nil, err
	}
	config = config.Copy()
	config.RuntimeParams["search_path"] = standInsPath
	return upTo(ctx, config, scripts, needsStandIns)
}
