-- +goose Up

-- Nothing here reads or rewrites a row of history. The job "periods" does the rest in the background.

-- This lock holds up no transfer, and waits long enough for PostgreSQL to cancel an autovacuum.
SET LOCAL lock_timeout = '5s';
LOCK TABLE accounts, transfers, audit_events, ledger_transactions, ledger_entries IN SHARE UPDATE EXCLUSIVE MODE;
SET LOCAL lock_timeout = '150ms';
LOCK TABLE accounts, transfers, audit_events, ledger_transactions, ledger_entries;

-- A view takes this table's name.
ALTER TABLE audit_events RENAME TO audit_records;
ALTER INDEX audit_events_pkey RENAME TO audit_records_pkey;
ALTER INDEX audit_events_by_commit RENAME TO audit_records_by_commit;

-- History is kept in periods. Each has one partition of transfers, ledger_transactions, ledger_entries and
-- audit_records, which holds what its commits added. They run from its first_commit to the next period's.
CREATE TABLE periods (
    number       smallint PRIMARY KEY,
    state        text NOT NULL CHECK (state IN ('ready', 'open', 'ended', 'archived', 'detached')),
    first_commit xid8,
    opened_at    timestamptz,
    ended_at     timestamptz,
    first_id     uuid, -- the lowest of its transfers and transactions, once it has ended
    last_id      uuid, -- the highest of those, in this period or any before it
    CONSTRAINT opens_at_a_commit CHECK ((state = 'ready') = (first_commit IS NULL)),
    CONSTRAINT ends_with_its_ids CHECK ((state IN ('ready', 'open')) = (last_id IS NULL))
);
GRANT SELECT ON periods TO wonjang_writer, wonjang_reader;
INSERT INTO periods (number, state, first_commit, opened_at) VALUES (0, 'open', '0', now());

-- The period that takes new rows. As a constant it lets the planner leave out every other partition, so open_next_period
-- defines it again, which discards the plans that have it. It stands still for a transaction that has written history.
CREATE FUNCTION open_period() RETURNS smallint LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN 0;

-- The lowest period that can have a transfer or a transaction with an id. open_next_period defines it again
-- too, so that it needs no query for an id that is newer than every period which has ended.
CREATE FUNCTION first_period_with(id uuid) RETURNS smallint LANGUAGE sql STABLE PARALLEL SAFE
RETURN 0;

-- +goose StatementBegin
-- What first_period_with falls back on.
CREATE FUNCTION search_periods(id uuid) RETURNS smallint LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
BEGIN
    RETURN (SELECT number FROM periods WHERE coalesce(last_id >= id, true) ORDER BY number LIMIT 1);
END $$;
-- +goose StatementEnd

CREATE FUNCTION period_of_commit(written_by xid8) RETURNS smallint LANGUAGE sql STABLE
RETURN (SELECT number FROM periods WHERE first_commit <= written_by ORDER BY number DESC LIMIT 1);

-- Periods are detached oldest first, so the database has all history from this one on.
CREATE FUNCTION first_attached_period() RETURNS smallint LANGUAGE sql STABLE
RETURN (SELECT number FROM periods WHERE state <> 'detached' ORDER BY number LIMIT 1);

CREATE FUNCTION partitioned_tables() RETURNS text[] LANGUAGE sql IMMUTABLE
RETURN ARRAY['audit_records', 'transfers', 'ledger_transactions', 'ledger_entries'];

-- Each table becomes the first partition of one that takes over its name, its checks, its triggers and its grants.
-- That partition has no bounds yet, since PostgreSQL would read it all to check them.
-- +goose StatementBegin
DO $$
DECLARE
    parent    text;
    afterward text[];
    command   text;
    old       record;
    -- These are bound to the tables themselves, and would follow them to their new names.
    functions text[] := ARRAY(SELECT DISTINCT pg_get_functiondef(objid) FROM pg_depend
                              WHERE classid = 'pg_proc'::regclass AND refclassid = 'pg_class'::regclass
                                AND refobjid = ANY (partitioned_tables()::regclass[]));
BEGIN
    FOREACH parent IN ARRAY partitioned_tables() LOOP
        afterward := ARRAY(
            SELECT format('ALTER TABLE %I ADD CONSTRAINT %I %s', parent, conname, pg_get_constraintdef(oid))
            FROM pg_constraint WHERE conrelid = parent::regclass AND contype = 'c'
            UNION ALL
            SELECT pg_get_triggerdef(oid) FROM pg_trigger WHERE tgrelid = parent::regclass AND NOT tgisinternal
            UNION ALL
            SELECT format('GRANT %s %s ON %I TO %s', privilege_type, columns, parent, coalesce(nullif(grantee, 0)::regrole::text, 'PUBLIC'))
            FROM (SELECT relacl, NULL FROM pg_class WHERE oid = parent::regclass
                  UNION ALL
                  SELECT attacl, format('(%I)', attname) FROM pg_attribute WHERE attrelid = parent::regclass AND NOT attisdropped
                 ) AS granted (acl, columns), aclexplode(acl));
        FOR old IN SELECT tgname FROM pg_trigger WHERE tgrelid = parent::regclass AND NOT tgisinternal LOOP
            EXECUTE format('DROP TRIGGER %I ON %I', old.tgname, parent);
        END LOOP;
        FOR old IN SELECT relname FROM pg_index JOIN pg_class ON oid = indexrelid WHERE indrelid = parent::regclass LOOP
            EXECUTE format('ALTER INDEX %I RENAME TO %I', old.relname, old.relname || '_0');
        END LOOP;
        EXECUTE format($sql$
            REVOKE ALL ON %1$s FROM wonjang_writer, wonjang_reader;
            ALTER TABLE %1$s ADD period smallint NOT NULL DEFAULT open_period();
            ALTER TABLE %1$s ADD CONSTRAINT only_period_0 CHECK (period = 0) NOT VALID;
            ALTER TABLE %1$s RENAME TO %1$s_0;
            CREATE TABLE %1$s (LIKE %1$s_0 INCLUDING DEFAULTS INCLUDING STORAGE INCLUDING COMPRESSION) PARTITION BY RANGE (period)$sql$, parent);
        FOREACH command IN ARRAY afterward LOOP
            EXECUTE command;
        END LOOP;
        EXECUTE format($sql$
            ALTER TABLE %1$s ATTACH PARTITION %1$s_0 FOR VALUES FROM (MINVALUE) TO (MAXVALUE)$sql$, parent);
    END LOOP;
    FOREACH command IN ARRAY functions LOOP
        EXECUTE command;
    END LOOP;
END $$;
-- +goose StatementEnd

-- The audit trail: every record, wherever it is stored. An INSERT adds a row to audit_records.
CREATE VIEW audit_events AS SELECT * FROM audit_records;
GRANT SELECT, INSERT ON audit_events TO wonjang_writer;

CREATE OR REPLACE VIEW commit_records AS SELECT written_by, id::text AS record, period FROM audit_events;

CREATE OR REPLACE VIEW ledger_mark AS
SELECT epoch, server_run() AS server, coalesce(written_by, '0') AS written_by, coalesce(record, '') AS record
FROM ledger_state LEFT JOIN (SELECT * FROM commit_records WHERE period >= open_period() - 1 ORDER BY written_by DESC LIMIT 1) newest ON true
WHERE only_row;

-- As before, but never below the open period's first. A transaction that began before the period opened, and
-- writes after, thus shares that number. No seal can have reached it, since the transaction's own id is lower.
-- +goose StatementBegin
CREATE OR REPLACE FUNCTION commit_number() RETURNS xid8 LANGUAGE plpgsql AS $$
DECLARE
    shift  bigint;
    lowest xid8;
BEGIN
    SELECT (SELECT commit_offset FROM ledger_whereabouts WHERE NOT moved), (SELECT first_commit FROM periods WHERE number = open_period())
    INTO shift, lowest;
    IF shift IS NULL THEN
        PERFORM settle_in();
        SELECT commit_offset INTO STRICT shift FROM ledger_whereabouts;
    END IF;
    RETURN greatest((pg_current_xact_id()::text::bigint + shift)::text::xid8, lowest);
END $$;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE OR REPLACE FUNCTION settle_in() RETURNS void LANGUAGE sql SECURITY DEFINER
BEGIN ATOMIC
    SELECT FROM operating_mode WHERE only_row FOR NO KEY UPDATE;
    UPDATE operating_mode SET timeline = 'moved' WHERE only_row AND (SELECT moved FROM ledger_whereabouts);
    -- Any transaction that can still write has an id of the snapshot's xmin or more.
    UPDATE ledger_home SET place = (SELECT here FROM ledger_whereabouts), commit_offset = greatest(0, greatest(
            (SELECT max(written_by) FROM audit_records)::text::bigint + 1,
            (SELECT max(written_by) FROM ledger_transactions)::text::bigint + 1,
            (SELECT max(written_by) FROM ledger_entries)::text::bigint + 1,
            (SELECT max(first_commit) FROM periods)::text::bigint + 1,
            (SELECT substring(statement FROM '"to":(\d{1,18})') FROM checkpoints ORDER BY number DESC LIMIT 1)::bigint
        ) - pg_snapshot_xmin(pg_current_snapshot())::text::bigint)
    WHERE only_row AND (SELECT moved FROM ledger_whereabouts);
    UPDATE ledger_home SET stamp = xmin WHERE only_row AND stamp <> xmin;
END;
-- +goose StatementEnd

-- Where each account's entries of a period begin. Those before its first row are in period 0.
CREATE TABLE entry_ranges (
    account_id        uuid NOT NULL,
    first_sequence_no bigint NOT NULL,
    opening_balance   bigint NOT NULL,
    period            smallint NOT NULL,
    PRIMARY KEY (account_id, first_sequence_no)
);
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON entry_ranges FOR EACH STATEMENT EXECUTE FUNCTION refuse('rows are never changed');
GRANT SELECT ON entry_ranges TO wonjang_writer, wonjang_reader;

ALTER TABLE accounts
    ADD period          smallint NOT NULL DEFAULT 0, -- of its newest entry
    ADD earlier_entries bigint NOT NULL DEFAULT 0; -- how many it has in the periods before that

-- +goose StatementBegin
CREATE FUNCTION begin_entry_range() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
BEGIN
    NEW.period := open_period();
    NEW.earlier_entries := OLD.last_sequence_no;
    INSERT INTO entry_ranges (account_id, first_sequence_no, opening_balance, period)
    VALUES (OLD.id, OLD.last_sequence_no + 1, OLD.ledger_balance, NEW.period);
    RETURN NEW;
END $$;
-- +goose StatementEnd
REVOKE EXECUTE ON FUNCTION begin_entry_range FROM PUBLIC;

CREATE TRIGGER enters_the_period BEFORE UPDATE ON accounts FOR EACH ROW
WHEN (new.last_sequence_no > old.last_sequence_no AND old.period <> open_period()) EXECUTE FUNCTION begin_entry_range();

-- +goose StatementBegin
-- The period that has one of an account's entries.
CREATE FUNCTION period_of_entry(account uuid, sequence_no bigint) RETURNS smallint LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
BEGIN
    RETURN coalesce((SELECT period FROM entry_ranges WHERE account_id = account AND first_sequence_no <= sequence_no
                     ORDER BY first_sequence_no DESC LIMIT 1), 0);
END $$;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE OR REPLACE FUNCTION check_balances() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    faulty uuid;
BEGIN
    -- Transition tables have no index, so grouping them is cheaper than a join.
    SELECT a.id INTO faulty
    FROM (SELECT id, sum(balance) AS moved, max(from_no) AS from_no, max(to_no) AS to_no
          FROM (SELECT id, -ledger_balance, last_sequence_no, NULL FROM old_accounts
                UNION ALL
                SELECT id, ledger_balance, NULL, last_sequence_no FROM new_accounts
               ) AS both_sides (id, balance, from_no, to_no)
          GROUP BY id) a,
    LATERAL (SELECT count(*) AS entries,
                    coalesce(sum(CASE direction WHEN 'credit' THEN amount ELSE -amount END), 0) AS moved
             FROM ledger_entries
             WHERE period = open_period() AND account_id = a.id AND sequence_no > a.from_no AND sequence_no <= a.to_no) e
    WHERE (e.moved = a.moved AND e.entries = a.to_no - a.from_no) IS NOT TRUE
    LIMIT 1;
    IF FOUND THEN
        RAISE check_violation USING MESSAGE = format(
            'account %s must change by exactly its new entries, with no gap in their sequence', faulty);
    END IF;
    RETURN NULL;
END $$;
-- +goose StatementEnd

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
                     -- A partition's primary key knows nothing of the numbers that earlier periods have used.
                     AND bool_and(n.period = open_period() AND a.period = n.period AND n.sequence_no > a.earlier_entries)
                     AND bool_and(CASE WHEN n.sequence_no < a.last_sequence_no THEN n.balance_after >= 0 OR a.owner_id IS NULL
                                       ELSE n.sequence_no = a.last_sequence_no AND n.balance_after = a.ledger_balance END) AS booked
          FROM new_entries n LEFT JOIN accounts a ON a.id = n.account_id
          GROUP BY n.transaction_id) e
    LEFT JOIN ledger_transactions t ON t.period = open_period() AND t.id = e.transaction_id
    WHERE (e.total = 0 AND e.booked AND t.currency = e.currency AND t.written_by = this_commit) IS NOT TRUE
    LIMIT 1;
    IF FOUND THEN
        RAISE check_violation USING MESSAGE = format(
            'ledger transaction %s must be new, balance in one currency, and be booked to its accounts', faulty);
    END IF;
    RETURN NULL;
END $$;
-- +goose StatementEnd

-- +goose StatementBegin
-- Holds new transactions to the periods that have ended, as the open partition's unique indexes hold them to each other.
-- Only a reversal, or one that belongs to an earlier period's transfer, needs a look-up.
CREATE FUNCTION check_earlier_transactions() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    n     record;
    fault text;
BEGIN
    FOR n IN SELECT id, transfer_id, kind, reverses, period, first_period_with(least(id, transfer_id, reverses)) AS since FROM new_transactions
             WHERE reverses IS NOT NULL OR period <> open_period() OR first_period_with(least(id, transfer_id)) < period LOOP
        fault := CASE
            WHEN n.period <> open_period() THEN 'must be in the open period'
            WHEN EXISTS (SELECT FROM ledger_transactions WHERE period >= n.since AND period < n.period AND id = n.id)
                THEN 'breaks ledger_transactions_pkey'
            WHEN EXISTS (SELECT FROM ledger_transactions WHERE period >= n.since AND period < n.period AND transfer_id = n.transfer_id AND kind = n.kind)
                THEN 'breaks once_for_each_transfer'
            WHEN n.transfer_id IS NOT NULL AND n.since < first_attached_period()
                 AND NOT EXISTS (SELECT FROM transfers WHERE period >= first_attached_period() AND id = n.transfer_id)
                THEN 'belongs to a transfer that is archived'
            WHEN n.reverses IS NULL THEN NULL
            WHEN NOT EXISTS (SELECT FROM ledger_transactions WHERE period >= n.since AND id = n.reverses)
                THEN 'must reverse one that exists'
            WHEN EXISTS (SELECT FROM ledger_transactions WHERE period >= n.since AND period < n.period AND reverses = n.reverses)
                THEN 'breaks reversed_once' END;
        IF fault IS NOT NULL THEN
            RAISE check_violation USING MESSAGE = format('ledger transaction %s %s', n.id, fault);
        END IF;
    END LOOP;
    RETURN NULL;
END $$;
-- +goose StatementEnd

CREATE TRIGGER once_in_all_periods AFTER INSERT ON ledger_transactions REFERENCING NEW TABLE AS new_transactions
FOR EACH STATEMENT EXECUTE FUNCTION check_earlier_transactions();

-- Every idempotency key that has made a transfer. It is never archived, so a key moves money once for ever.
CREATE TABLE transfer_keys (
    digest      uuid CONSTRAINT one_transfer_for_each_key PRIMARY KEY, -- see key_digest
    transfer_id uuid NOT NULL,
    period      smallint NOT NULL, -- of the transfer
    hash_start  bytea NOT NULL -- five bytes of its request_hash, which fit in the row's padding
);
CREATE TRIGGER never_deleted BEFORE DELETE OR TRUNCATE ON transfer_keys FOR EACH STATEMENT EXECUTE FUNCTION refuse('rows are never deleted; a key is kept for ever');
GRANT SELECT, INSERT ON transfer_keys TO wonjang_writer;

-- Six bytes for a key's text, by which staff search, and ten for the text and its caller.
-- If two keys ever had one digest, the second would be refused, and no money would move.
CREATE FUNCTION key_digest(caller uuid, key text) RETURNS uuid LANGUAGE sql STABLE PARALLEL SAFE
RETURN encode(substr(sha256(convert_to(key, 'UTF8')), 1, 6) || substr(sha256(uuid_send(caller) || convert_to(key, 'UTF8')), 1, 10), 'hex')::uuid;

-- This has a row until every key from before transfer_keys has been copied there. Until then
-- period 0 cannot end, and its own unique index finds the keys and keeps them apart.
CREATE TABLE uncopied_keys (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    from_id  uuid NOT NULL -- of the transfer that is next
);
GRANT SELECT ON uncopied_keys TO wonjang_writer;

-- +goose StatementBegin
CREATE FUNCTION record_keys() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    n record;
BEGIN
    INSERT INTO transfer_keys (digest, transfer_id, period, hash_start)
    SELECT key_digest(caller_id, idempotency_key), id, period, substr(request_hash, 1, 5) FROM new_transfers;
    -- A batch chooses its lines' ids ahead, so a new transfer's can be older than the period.
    FOR n IN SELECT id, period FROM new_transfers WHERE period <> open_period() OR first_period_with(id) < period LOOP
        IF n.period <> open_period() OR EXISTS (SELECT FROM transfers WHERE period >= first_period_with(n.id) AND period < n.period AND id = n.id) THEN
            RAISE check_violation USING MESSAGE = format('transfer %s must be new, and in the open period', n.id);
        END IF;
    END LOOP;
    RETURN NULL;
END $$;
-- +goose StatementEnd

CREATE TRIGGER keys_are_recorded AFTER INSERT ON transfers REFERENCING NEW TABLE AS new_transfers FOR EACH STATEMENT EXECUTE FUNCTION record_keys();

-- +goose StatementBegin
-- Only an erasure changes a transfer's key or hash, and their digests would confirm a guess at what it removed.
-- An erasure runs as the owner, so this must not find a temporary table of its caller's.
CREATE FUNCTION erase_from_keys() RETURNS trigger LANGUAGE plpgsql SET search_path = public, pg_temp AS $$
BEGIN
    UPDATE transfer_keys SET digest = key_digest(NEW.caller_id, NEW.idempotency_key), hash_start = substr(NEW.request_hash, 1, 5)
    WHERE digest = key_digest(OLD.caller_id, OLD.idempotency_key);
    RETURN NULL;
END $$;
-- +goose StatementEnd

CREATE TRIGGER keys_are_erased AFTER UPDATE OF idempotency_key, request_hash ON transfers FOR EACH ROW EXECUTE FUNCTION erase_from_keys();

-- +goose StatementBegin
-- The keys with a text, of one caller or of all, as period 0 has them. It is for the time in which uncopied_keys has a row.
CREATE FUNCTION keys_of_period_0(key text, caller uuid) RETURNS SETOF transfer_keys LANGUAGE plpgsql STABLE ROWS 1 AS $$
BEGIN
    RETURN QUERY SELECT key_digest(caller_id, idempotency_key), id, period, substr(request_hash, 1, 5) FROM transfers
                 WHERE period = 0 AND idempotency_key = key COLLATE "C"
                   AND caller_id BETWEEN coalesce(caller, '00000000-0000-0000-0000-000000000000') AND coalesce(caller, 'ffffffff-ffff-ffff-ffff-ffffffffffff');
END $$;
-- +goose StatementEnd

-- The record of a caller's key, if it has been used.
CREATE FUNCTION find_key(caller uuid, key text) RETURNS SETOF transfer_keys LANGUAGE sql STABLE AS $$
    SELECT * FROM transfer_keys WHERE digest = key_digest(caller, key) AND NOT EXISTS (SELECT FROM uncopied_keys)
    UNION ALL
    SELECT * FROM keys_of_period_0(key, caller) WHERE EXISTS (SELECT FROM uncopied_keys)
$$;

-- A page of the records of every caller's key with a text, and of any whose text has the same six bytes.
CREATE FUNCTION find_keys(key text, below uuid, most integer) RETURNS SETOF transfer_keys LANGUAGE sql STABLE AS $$
    (SELECT * FROM transfer_keys
     WHERE digest BETWEEN rpad(left(encode(sha256(convert_to(key, 'UTF8')), 'hex'), 12), 32, '0')::uuid
                      AND rpad(left(encode(sha256(convert_to(key, 'UTF8')), 'hex'), 12), 32, 'f')::uuid
       AND digest < below AND NOT EXISTS (SELECT FROM uncopied_keys) ORDER BY digest DESC LIMIT most)
    UNION ALL
    (SELECT * FROM keys_of_period_0(key, NULL) WHERE digest < below AND EXISTS (SELECT FROM uncopied_keys) ORDER BY digest DESC LIMIT most)
$$;

-- +goose StatementBegin
-- A transfer, if the database has it. A query that joins this locks no partition unless it has something to look up.
CREATE FUNCTION find_transfer(wanted uuid) RETURNS SETOF transfers LANGUAGE plpgsql STABLE ROWS 1 AS $$
DECLARE
    since smallint := first_period_with(wanted);
BEGIN
    IF since = open_period() THEN
        RETURN QUERY SELECT * FROM transfers WHERE period = open_period() AND id = wanted;
    END IF;
    IF NOT FOUND THEN
        RETURN QUERY SELECT * FROM transfers WHERE period >= since AND id = wanted LIMIT 1;
    END IF;
END $$;
-- +goose StatementEnd

-- +goose StatementBegin
-- The indexes of a period's partitions. To change them, define this again, and call remake_empty_periods.
-- Periods that have rows keep the indexes that they were made with.
CREATE FUNCTION index_period(n integer) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE replace($indexes$
        ALTER TABLE audit_records_# ADD CONSTRAINT audit_records_pkey_# PRIMARY KEY (object_id, id) WITH (fillfactor = 100);
        CREATE INDEX audit_records_by_commit_# ON audit_records_# (written_by);

        ALTER TABLE ledger_entries_# ADD CONSTRAINT ledger_entries_pkey_# PRIMARY KEY (account_id, sequence_no);
        CREATE INDEX entries_by_commit_# ON ledger_entries_# (written_by);

        ALTER TABLE ledger_transactions_# ADD CONSTRAINT ledger_transactions_pkey_# PRIMARY KEY (id) WITH (fillfactor = 100);
        CREATE UNIQUE INDEX once_for_each_transfer_# ON ledger_transactions_# (transfer_id, kind) WITH (fillfactor = 100);
        CREATE UNIQUE INDEX reversed_once_# ON ledger_transactions_# (reverses) WHERE reverses IS NOT NULL;
        CREATE INDEX transactions_by_commit_# ON ledger_transactions_# (written_by);
        CREATE INDEX transactions_by_time_# ON ledger_transactions_# (effective_at, written_by);

        ALTER TABLE transfers_# ADD CONSTRAINT transfers_pkey_# PRIMARY KEY (id) WITH (fillfactor = 100);
        CREATE INDEX credits_by_reference_# ON transfers_# (idempotency_key) WHERE rail IN ('incoming', 'send_back');
        CREATE INDEX escrows_by_recipient_# ON transfers_# (recipient_id, created_at, id) WHERE recipient_id IS NOT NULL;
        CREATE INDEX open_transfers_by_caller_# ON transfers_# (caller_id, created_at, id) WHERE status IN ('RECEIVED', 'VALIDATED', 'RESERVED', 'UNKNOWN');
        CREATE INDEX refused_credits_# ON transfers_# (destination_account_number, created_at, id)
        WHERE status = 'FAILED' AND (rail = 'incoming' OR rail = 'internal'
              AND steps -> -1 ->> 'reason' IN ('recipient_not_found', 'account_inactive', 'currency_mismatch', 'balance_overflow'));
        CREATE INDEX transfers_by_caller_# ON transfers_# (caller_id, created_at, id) WHERE rail <> 'adjustment';
        CREATE INDEX transfers_by_owner_# ON transfers_# (owner_id, created_at, id) WHERE owner_id IS NOT NULL;
        CREATE INDEX transfers_for_operators_# ON transfers_# (id) WHERE attention IS NOT NULL;
    $indexes$, '#', n::text);
END $$;
-- +goose StatementEnd

-- +goose StatementBegin
-- Makes a period's tables, with no indexes, and not attached. Nobody is granted them: rows are reached through the parents.
CREATE FUNCTION create_partitions(n integer) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    parent text;
BEGIN
    FOREACH parent IN ARRAY partitioned_tables() LOOP
        EXECUTE format('CREATE TABLE %1$s_%2$s (LIKE %1$s INCLUDING ALL, CONSTRAINT only_period_%2$s CHECK (period = %2$s))', parent, n);
    END LOOP;
    PERFORM guard_partitions(n);
END $$;
-- +goose StatementEnd

-- +goose StatementBegin
-- A parent's statement triggers do not fire for a statement that names a partition.
CREATE FUNCTION guard_partitions(n integer) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    parent text;
BEGIN
    FOREACH parent IN ARRAY partitioned_tables() LOOP
        EXECUTE format('CREATE TRIGGER stays BEFORE UPDATE OR DELETE OR TRUNCATE ON %s_%s FOR EACH STATEMENT EXECUTE FUNCTION refuse(%L)',
                       parent, n, 'rows are never changed or deleted in a partition');
    END LOOP;
END $$;
-- +goose StatementEnd

-- +goose StatementBegin
-- Attaching holds up no reader or writer of the parent, and reads no row, since a check vouches for the bounds.
CREATE FUNCTION attach_partitions(n integer) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    parent text;
BEGIN
    FOREACH parent IN ARRAY partitioned_tables() LOOP
        EXECUTE format('ALTER TABLE %1$s ATTACH PARTITION %1$s_%2$s FOR VALUES FROM (%2$s) TO (%3$s)', parent, n, n + 1);
    END LOOP;
END $$;
-- +goose StatementEnd

-- +goose StatementBegin
-- For a migration: gives today's shape to the period that is ready, and to the first if the ledger is empty.
CREATE FUNCTION remake_empty_periods() RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    n smallint;
BEGIN
    LOCK TABLE ONLY transfers, ONLY audit_records, ONLY ledger_transactions, ONLY ledger_entries;
    FOREACH n IN ARRAY ARRAY(SELECT number FROM periods
             WHERE state = 'ready' OR number = 0 AND state = 'open' AND NOT EXISTS (
                 SELECT FROM audit_records UNION ALL SELECT FROM transfers UNION ALL SELECT FROM ledger_transactions UNION ALL SELECT FROM ledger_entries)) LOOP
        EXECUTE replace('DROP TABLE audit_records_#, transfers_#, ledger_transactions_#, ledger_entries_#', '#', n::text);
        PERFORM create_partitions(n), index_period(n), attach_partitions(n);
    END LOOP;
END $$;
-- +goose StatementEnd

-- +goose StatementBegin
-- Takes one step towards letting the period that held history before there were periods end, and says what
-- it did, or NULL if nothing is left to do. Each step is a transaction, and only the last of a table's stops writers.
CREATE FUNCTION prepare_period_0(most_keys integer) RETURNS text LANGUAGE plpgsql SECURITY DEFINER
SET search_path = public, pg_temp SET lock_timeout = '5s' AS $$
DECLARE
    low     uuid := (SELECT from_id FROM uncopied_keys);
    high    uuid;
    parent  text;
    checked boolean;
BEGIN
    IF low IS NOT NULL THEN
        high := (SELECT id FROM transfers_0 WHERE id >= low ORDER BY id OFFSET greatest(most_keys, 1) LIMIT 1);
        INSERT INTO transfer_keys (digest, transfer_id, period, hash_start)
        SELECT key_digest(caller_id, idempotency_key), id, period, substr(request_hash, 1, 5) FROM transfers_0
        WHERE id BETWEEN low AND coalesce(high, 'ffffffff-ffff-ffff-ffff-ffffffffffff') ORDER BY 1 ON CONFLICT DO NOTHING;
        DELETE FROM uncopied_keys WHERE high IS NULL;
        UPDATE uncopied_keys SET from_id = high;
        RETURN 'copied keys';
    END IF;

    SELECT i.inhparent::regclass::text, k.convalidated INTO parent, checked
    FROM pg_inherits i JOIN pg_class c ON c.oid = i.inhrelid JOIN pg_constraint k ON k.conrelid = c.oid AND k.conname = 'only_period_0'
    WHERE i.inhparent = ANY (partitioned_tables()::regclass[]) AND pg_get_expr(c.relpartbound, c.oid) LIKE '%MAXVALUE%' ORDER BY 1 LIMIT 1;
    IF NOT FOUND THEN
        RETURN NULL;
    ELSIF NOT checked THEN
        EXECUTE format('ALTER TABLE %s_0 VALIDATE CONSTRAINT only_period_0', parent);
        RETURN 'checked ' || parent;
    END IF;
    EXECUTE format('LOCK TABLE %s IN SHARE UPDATE EXCLUSIVE MODE', parent); -- which outwaits an autovacuum, and stops no writer
    SET LOCAL lock_timeout = '100ms';
    EXECUTE format('ALTER TABLE %1$s DETACH PARTITION %1$s_0; ALTER TABLE %1$s ATTACH PARTITION %1$s_0 FOR VALUES FROM (0) TO (1)', parent);
    RETURN 'bounded ' || parent;
END $$;
-- +goose StatementEnd

-- +goose StatementBegin
-- Makes the partitions of the period after the open one, unless they are there, and returns its number.
CREATE FUNCTION make_next_period() RETURNS smallint LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
DECLARE
    n smallint := (SELECT number + 1 FROM periods WHERE state = 'open');
BEGIN
    IF EXISTS (SELECT FROM uncopied_keys) THEN
        RAISE object_not_in_prerequisite_state USING MESSAGE = 'the keys of period 0 are still being copied';
    END IF;
    INSERT INTO periods (number, state) VALUES (n, 'ready') ON CONFLICT DO NOTHING;
    IF FOUND THEN
        PERFORM create_partitions(n), index_period(n), attach_partitions(n);
    END IF;
    RETURN n;
END $$;
-- +goose StatementEnd

-- +goose StatementBegin
-- Ends the open period, opens the one that is ready, and returns its number. Writers of history wait meanwhile, so all
-- that they wrote before has a lower commit number, and an account's entries never go back to an earlier period.
CREATE FUNCTION open_next_period() RETURNS smallint LANGUAGE plpgsql SECURITY DEFINER
SET search_path = public, pg_temp SET lock_timeout = '100ms' AS $$
DECLARE
    n       smallint;
    first   xid8;
    lowest  uuid;
    highest uuid;
BEGIN
    IF pg_current_xact_id_if_assigned() IS NOT NULL OR current_setting('transaction_isolation') <> 'read committed' THEN
        RAISE invalid_transaction_state USING MESSAGE = 'a period must be opened at read committed, before its transaction writes anything';
    END IF;
    LOCK TABLE ONLY ledger_transactions, ONLY audit_records, ONLY transfers, ONLY ledger_entries IN SHARE ROW EXCLUSIVE MODE; -- in a batch's order
    SELECT number INTO n FROM periods WHERE state = 'ready';
    IF NOT FOUND THEN
        RAISE object_not_in_prerequisite_state USING MESSAGE = 'no period is ready to be opened';
    END IF;
    first := commit_number();
    EXECUTE replace($ids$
        SELECT least((SELECT id FROM transfers_# ORDER BY id LIMIT 1), (SELECT id FROM ledger_transactions_# ORDER BY id LIMIT 1)),
               greatest((SELECT id FROM transfers_# ORDER BY id DESC LIMIT 1), (SELECT id FROM ledger_transactions_# ORDER BY id DESC LIMIT 1),
                        (SELECT last_id FROM periods WHERE number = # - 1), '00000000-0000-0000-0000-000000000000')
    $ids$, '#', (n - 1)::text) INTO lowest, highest;
    UPDATE periods SET state = 'ended', ended_at = clock_timestamp(), first_id = lowest, last_id = highest WHERE number = n - 1;
    UPDATE periods SET state = 'open', opened_at = (SELECT ended_at FROM periods WHERE number = n - 1), first_commit = first WHERE number = n;
    EXECUTE format($constants$
        CREATE OR REPLACE FUNCTION open_period() RETURNS smallint LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN %1$s;
        CREATE OR REPLACE FUNCTION first_period_with(id uuid) RETURNS smallint LANGUAGE sql STABLE PARALLEL SAFE
        RETURN CASE WHEN id > %2$L THEN %1$s::smallint ELSE search_periods(id) END
    $constants$, n, highest);
    RETURN n;
END $$;
-- +goose StatementEnd

REVOKE EXECUTE ON FUNCTION index_period, create_partitions, guard_partitions, attach_partitions, remake_empty_periods,
    prepare_period_0, make_next_period, open_next_period FROM PUBLIC;
GRANT EXECUTE ON FUNCTION prepare_period_0, make_next_period, open_next_period TO wonjang_writer;

SELECT guard_partitions(0);
INSERT INTO uncopied_keys (from_id) SELECT '00000000-0000-0000-0000-000000000000' WHERE EXISTS (SELECT FROM transfers);
SELECT remake_empty_periods();
