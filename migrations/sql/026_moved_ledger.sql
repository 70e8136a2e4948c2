-- +goose Up

-- Where the ledger lives. A dump or logical replication copies this row to another
-- place, or at least writes it again, and so it no longer describes itself.
CREATE TABLE ledger_home (
    only_row      boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    place         text NOT NULL,
    stamp         xid NOT NULL, -- the row's own xmin, which vacuum and physical copies keep
    -- Added to a transaction id to give written_by, so that new rows sort after
    -- those of an earlier home, whose server had made more commits.
    commit_offset bigint NOT NULL CHECK (commit_offset >= 0)
);

CREATE VIEW ledger_whereabouts AS
SELECT here, place <> here OR stamp <> h.xmin AS moved, commit_offset
FROM ledger_home h, LATERAL (
    SELECT concat_ws('/', system_identifier, d.oid, h.tableoid) AS here
    FROM pg_control_system(), pg_database d WHERE d.datname = current_database()) p
WHERE only_row;

INSERT INTO ledger_home (place, stamp, commit_offset) VALUES ('', pg_current_xact_id()::xid, 0);

-- This ledger may have been restored from a dump already. Then its newest rows were
-- not written by the transactions that they name, and it is left without a home.
UPDATE ledger_home SET place = (SELECT here FROM ledger_whereabouts)
WHERE (SELECT bool_and(xmin <> written_by::xid) FROM (
    (SELECT xmin, written_by FROM audit_events ORDER BY written_by DESC LIMIT 1)
    UNION ALL
    (SELECT xmin, written_by FROM ledger_transactions ORDER BY written_by DESC LIMIT 1)) newest) IS NOT TRUE;

-- Makes this place the home of a ledger that has moved. The bank stays closed, since
-- no server is on the timeline 'moved'.
-- +goose StatementBegin
CREATE FUNCTION settle_in() RETURNS void LANGUAGE sql SECURITY DEFINER
BEGIN ATOMIC
    SELECT FROM operating_mode WHERE only_row FOR NO KEY UPDATE;
    UPDATE operating_mode SET timeline = 'moved' WHERE only_row AND (SELECT moved FROM ledger_whereabouts);
    -- Any transaction that can still write has an id of the snapshot's xmin or more.
    UPDATE ledger_home SET place = (SELECT here FROM ledger_whereabouts), commit_offset = greatest(0, greatest(
            (SELECT max(written_by) FROM audit_events)::text::bigint + 1,
            (SELECT max(written_by) FROM ledger_transactions)::text::bigint + 1,
            (SELECT max(written_by) FROM ledger_entries)::text::bigint + 1,
            (SELECT substring(statement FROM '"to":(\d{1,18})') FROM checkpoints ORDER BY number DESC LIMIT 1)::bigint
        ) - pg_snapshot_xmin(pg_current_snapshot())::text::bigint)
    WHERE only_row AND (SELECT moved FROM ledger_whereabouts);
    UPDATE ledger_home SET stamp = xmin WHERE only_row AND stamp <> xmin;
END;
-- +goose StatementEnd

-- The written_by of this transaction's rows. Whoever is first to write to a ledger
-- that has moved settles it in, so no row is ever numbered by the old offset.
-- +goose StatementBegin
CREATE FUNCTION commit_number() RETURNS xid8 LANGUAGE plpgsql AS $$
DECLARE
    shift bigint := (SELECT commit_offset FROM ledger_whereabouts WHERE NOT moved);
BEGIN
    IF shift IS NULL THEN
        PERFORM settle_in();
        SELECT commit_offset INTO STRICT shift FROM ledger_whereabouts;
    END IF;
    RETURN (pg_current_xact_id()::text::bigint + shift)::text::xid8;
END $$;
-- +goose StatementEnd

-- The same, worked out once for each transaction and not for each row.
CREATE FUNCTION cached_commit_number() RETURNS xid8 LANGUAGE sql
RETURN coalesce(nullif(current_setting('wonjang.commit_number', true), ''),
                set_config('wonjang.commit_number', commit_number()::text, true))::xid8;

-- Every commit with a number below ended has ended, and none has reached unused.
-- There is no row while a ledger that has moved has yet to settle in.
CREATE VIEW commit_horizon AS
SELECT (pg_snapshot_xmin(pg_current_snapshot())::text::bigint + commit_offset)::text::xid8 AS ended,
       (pg_snapshot_xmax(pg_current_snapshot())::text::bigint + commit_offset)::text::xid8 AS unused
FROM ledger_whereabouts WHERE NOT moved;

-- Every batch reads this view before it writes, so taking it first keeps them from the tables below.
CREATE OR REPLACE VIEW mode_in_force AS
SELECT CASE WHEN recovered THEN 'verify' ELSE mode END AS mode, transfers_per_second, inquiring, open, reason, since, recovered,
       w.moved OR timeline = 'moved' AS moved
FROM operating_mode, (SELECT moved FROM ledger_whereabouts OFFSET 0) w,
     LATERAL (SELECT w.moved OR (timeline <> server_timeline()) IS TRUE AS recovered) r
WHERE only_row;

ALTER TABLE ledger_transactions ALTER written_by SET DEFAULT cached_commit_number();
ALTER TABLE ledger_entries ALTER written_by SET DEFAULT cached_commit_number();
ALTER TABLE audit_events ALTER written_by SET DEFAULT cached_commit_number();

-- As before, with the commit's number in place of its transaction id. It does not
-- take the cached one, which a session can set.
-- +goose StatementBegin
CREATE OR REPLACE FUNCTION check_entries() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    faulty uuid;
    this_commit xid8 := commit_number();
BEGIN
    SELECT e.transaction_id INTO faulty
    FROM (SELECT n.transaction_id,
                 sum(CASE n.direction WHEN 'credit' THEN n.amount ELSE -n.amount END) AS total,
                 min(a.currency) AS currency,
                 count(a.id) = count(*) AND min(a.currency) = max(a.currency)
                     AND bool_and(CASE WHEN n.sequence_no < a.last_sequence_no THEN n.balance_after >= 0 OR a.owner_id IS NULL
                                       ELSE n.sequence_no = a.last_sequence_no AND n.balance_after = a.ledger_balance END) AS booked
          FROM new_entries n LEFT JOIN accounts a ON a.id = n.account_id
          GROUP BY n.transaction_id) e
    LEFT JOIN ledger_transactions t ON t.id = e.transaction_id
    WHERE (e.total = 0 AND e.booked AND t.currency = e.currency AND t.written_by = this_commit) IS NOT TRUE
    LIMIT 1;
    IF FOUND THEN
        RAISE check_violation USING MESSAGE = format(
            'ledger transaction %s must be new, balance in one currency, and be booked to its accounts', faulty);
    END IF;
    RETURN NULL;
END $$;
-- +goose StatementEnd

REVOKE EXECUTE ON FUNCTION settle_in() FROM PUBLIC;
GRANT EXECUTE ON FUNCTION settle_in() TO wonjang_writer;
GRANT SELECT ON ledger_whereabouts, commit_horizon TO wonjang_writer;
