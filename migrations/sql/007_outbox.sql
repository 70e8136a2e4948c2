-- +goose Up

-- One row holds all the events of one commit, which spares an insert, a delete and
-- a vacuum for each. A payload is a whole event, with its id, type and aggregate;
-- aggregate_ids lets the relay choose partitions without parsing them.
CREATE TABLE outbox_events (
    id            bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    created_at    timestamptz NOT NULL DEFAULT now(),
    aggregate_ids text[] NOT NULL,
    payloads      text[] NOT NULL,
    CHECK (cardinality(aggregate_ids) = cardinality(payloads))
) WITH (
    autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000,
    -- Giving pages back takes a lock that would stall every transfer.
    vacuum_truncate = false, toast.vacuum_truncate = false
);
-- LZ4 costs less than writing the bytes that it saves. PostgreSQL's own method does not.
-- +goose StatementBegin
DO $$
BEGIN
    ALTER TABLE outbox_events ALTER aggregate_ids SET COMPRESSION lz4, ALTER payloads SET COMPRESSION lz4;
EXCEPTION WHEN feature_not_supported THEN
    ALTER TABLE outbox_events ALTER aggregate_ids SET STORAGE EXTERNAL, ALTER payloads SET STORAGE EXTERNAL;
END $$;
-- +goose StatementEnd

CREATE TABLE ledger_state (
    only_row   boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    -- A new epoch tells projections to start again. It is a time, not a count, so
    -- that a restored or brand new database never repeats an earlier one.
    epoch      bigint NOT NULL,
    partitions integer NOT NULL CHECK (partitions BETWEEN 1 AND 1024), -- changes only with the epoch
    -- The relay at work, and when it last was. A standby has every commit before this time.
    relay_id   uuid,
    heartbeat  timestamptz NOT NULL
);
INSERT INTO ledger_state (epoch, partitions, heartbeat)
VALUES (extract(epoch FROM now()) * 1000, 4, 'epoch');

-- A time before which the current snapshot holds every commit. now() was fixed
-- before the snapshot was taken; statement_timestamp() need not have been.
CREATE FUNCTION ledger_as_of() RETURNS timestamptz LANGUAGE sql STABLE
RETURN CASE WHEN pg_is_in_recovery() THEN (SELECT heartbeat FROM ledger_state WHERE only_row) ELSE now() END;

GRANT SELECT, INSERT, DELETE ON outbox_events TO wonjang_writer;
GRANT SELECT, UPDATE ON ledger_state TO wonjang_writer;
GRANT SELECT ON ledger_state TO wonjang_reader;
