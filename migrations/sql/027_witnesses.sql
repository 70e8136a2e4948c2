-- +goose Up

-- Names one run of the primary, since a snapshot cannot be put back without a restart.
-- It is empty on a standby.
CREATE FUNCTION server_run() RETURNS text LANGUAGE sql STABLE
RETURN CASE WHEN pg_is_in_recovery() THEN '' ELSE extract(epoch FROM pg_postmaster_start_time())::text END;

-- Every commit that changes money or access writes an audit record, whose id is random
-- and which is never deleted. So whoever knows of one can tell if the ledger has lost it,
-- however far the ledger has gone on since.
CREATE VIEW commit_records AS SELECT written_by, id::text AS record FROM audit_events;

CREATE VIEW ledger_mark AS
SELECT epoch, server_run() AS server, coalesce(written_by, '0') AS written_by, coalesce(record, '') AS record
FROM ledger_state LEFT JOIN (SELECT * FROM commit_records ORDER BY written_by DESC LIMIT 1) newest ON true
WHERE only_row;

-- What the bank has been closed for already, so that one loss closes it once.
CREATE TABLE known_losses (
    only_row     boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    before_epoch bigint NOT NULL,         -- whatever was seen in an earlier epoch
    checkpoint   text NOT NULL DEFAULT '' -- the hash of the first that the database lacked
);
INSERT INTO known_losses (before_epoch) SELECT epoch FROM ledger_state;

-- The last page of the outbox that was published and deleted. The next names it, so
-- that a consumer can tell when Kafka has lost a message.
CREATE TABLE outbox_chain (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    page     bigint NOT NULL,
    id       text NOT NULL
);
INSERT INTO outbox_chain (page, id) VALUES (0, '');

GRANT SELECT ON commit_records, ledger_mark TO wonjang_writer, wonjang_reader;
GRANT SELECT, UPDATE ON known_losses, outbox_chain TO wonjang_writer;
