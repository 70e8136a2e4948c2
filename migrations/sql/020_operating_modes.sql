-- +goose Up

-- PostgreSQL starts a new timeline when a standby is promoted or a backup is restored.
-- NULL on a standby, which follows whatever its primary does.
CREATE FUNCTION server_timeline() RETURNS text LANGUAGE sql
RETURN CASE WHEN NOT pg_is_in_recovery() THEN left(pg_walfile_name(pg_current_wal_lsn()), 8) END;

-- What the bank lets through, on its way back from a failure.
CREATE TABLE operating_mode (
    only_row             boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    mode                 text NOT NULL,
    transfers_per_second integer NOT NULL DEFAULT 0,
    inquiring            text[] NOT NULL DEFAULT '{}', -- banks that are asked about old transfers
    open                 text[] NOT NULL DEFAULT '{}', -- banks that take new ones too
    reason               text NOT NULL DEFAULT '',
    since                timestamptz NOT NULL DEFAULT now(),
    timeline             text NOT NULL -- on which the mode was set, and the epoch begun
);
INSERT INTO operating_mode (mode, timeline) VALUES ('normal', server_timeline());

-- A ledger that has been promoted or restored is closed from its first moment, before
-- any service has noticed.
CREATE VIEW mode_in_force AS
SELECT CASE WHEN recovered THEN 'verify' ELSE mode END AS mode, transfers_per_second, inquiring, open, reason, since, recovered
FROM operating_mode, LATERAL (SELECT (timeline <> server_timeline()) IS TRUE AS recovered) r
WHERE only_row;

GRANT SELECT, UPDATE ON operating_mode TO wonjang_writer;
GRANT SELECT ON mode_in_force TO wonjang_writer, wonjang_reader;

-- A service is not ready on a schema that is older than itself.
GRANT SELECT ON goose_db_version TO wonjang_writer;
