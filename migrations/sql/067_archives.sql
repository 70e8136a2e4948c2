-- +goose Up

-- As in script 61, the first lock outwaits an autovacuum. The second lets the commits under way end, since they read periods.
SET LOCAL lock_timeout = '5s';
LOCK TABLE transfers IN SHARE UPDATE EXCLUSIVE MODE;
SET LOCAL lock_timeout = '150ms';
LOCK TABLE accounts IN EXCLUSIVE MODE;

INSERT INTO jobs (name) VALUES ('periods');

ALTER TABLE periods
    ADD archived_at     timestamptz,
    ADD manifest_sha256 bytea, -- of the files that were written then
    ADD latest_at       timestamptz, -- when it ended, or the time of its last transaction if that is later
    ADD erased_before   timestamptz; -- its files lack the words of every customer whose erasure was approved before this

-- The transfers that have changed since their period ended, or since its files were written. They
-- stay in the database when it is detached, and take the place of the files' rows when it is attached.
CREATE TABLE changed_transfers (
    period     smallint NOT NULL,
    id         uuid NOT NULL,
    changed_by xid8 NOT NULL,
    PRIMARY KEY (period, id)
);
GRANT SELECT, INSERT, UPDATE (changed_by) ON changed_transfers TO wonjang_writer;

-- +goose StatementBegin
-- An erasure fires this too, as the owner, so it must not find a temporary table of the caller's.
CREATE FUNCTION note_changed_transfer() RETURNS trigger LANGUAGE plpgsql SET search_path = public, pg_temp AS $$
BEGIN
    INSERT INTO changed_transfers (period, id, changed_by) VALUES (OLD.period, OLD.id, pg_current_xact_id())
    ON CONFLICT (period, id) DO UPDATE SET changed_by = excluded.changed_by;
    RETURN NULL;
END $$;
-- +goose StatementEnd

CREATE TRIGGER late_changes_are_noted AFTER UPDATE ON transfers FOR EACH ROW WHEN (old.period < open_period()) EXECUTE FUNCTION note_changed_transfer();

-- The time up to which history is detached, or NULL if none is.
CREATE FUNCTION archived_until() RETURNS timestamptz LANGUAGE sql STABLE
RETURN (SELECT max(latest_at) FROM periods WHERE state = 'detached');

-- Whether a transfer or a transaction with an id would be in a period that is detached. Ids are in time order.
CREATE FUNCTION is_archived(id uuid) RETURNS boolean LANGUAGE sql STABLE
RETURN EXISTS (SELECT FROM periods WHERE state = 'detached' AND id BETWEEN first_id AND last_id);

-- How many entries an account has in the periods before one.
CREATE FUNCTION entries_before(account uuid, since integer) RETURNS bigint LANGUAGE sql STABLE
RETURN CASE WHEN since = 0 THEN 0 ELSE coalesce(
    (SELECT first_sequence_no - 1 FROM entry_ranges WHERE account_id = account AND period >= since ORDER BY first_sequence_no LIMIT 1),
    (SELECT last_sequence_no FROM accounts WHERE id = account), 0) END;

-- How many of an account's entries are detached. They are its first.
CREATE FUNCTION archived_entries(account uuid) RETURNS bigint LANGUAGE sql STABLE
RETURN entries_before(account, first_attached_period());

-- +goose StatementBegin
CREATE OR REPLACE FUNCTION find_transfer(wanted uuid) RETURNS SETOF transfers LANGUAGE plpgsql STABLE ROWS 1 AS $$
DECLARE
    since smallint := first_period_with(wanted);
BEGIN
    IF since = open_period() THEN
        RETURN QUERY SELECT * FROM transfers WHERE period = open_period() AND id = wanted;
    ELSE
        RETURN QUERY SELECT * FROM transfers WHERE period = since AND id = wanted;
    END IF;
    IF NOT FOUND THEN
        RETURN QUERY SELECT * FROM transfers WHERE period >= since AND id = wanted LIMIT 1;
    END IF;
END $$;
-- +goose StatementEnd
