-- +goose Up

-- A cut seals the opening balances of a period. It has a row only once they are whole, and have been
-- shown to follow from the sealed entries of the period before.
CREATE TABLE cuts (
    period     smallint PRIMARY KEY CHECK (period > 0),
    checkpoint bigint NOT NULL, -- the last of the period before
    statement  text NOT NULL, -- one line of JSON; the signature covers these very bytes
    signature  bytea NOT NULL
);
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON cuts EXECUTE FUNCTION refuse('rows are never changed');
GRANT SELECT, INSERT ON cuts TO wonjang_writer;
GRANT SELECT ON cuts TO wonjang_reader;

-- Each account's last entry before a period. An account that had none has no row.
CREATE TABLE opening_balances (
    account_id  uuid NOT NULL,
    sequence_no bigint NOT NULL,
    balance     bigint NOT NULL,
    posted_at   timestamptz NOT NULL,
    period      smallint NOT NULL,
    PRIMARY KEY (period, account_id) WITH (fillfactor = 100)
);
GRANT SELECT, INSERT, DELETE ON opening_balances TO wonjang_writer;
GRANT SELECT ON opening_balances TO wonjang_reader;

-- +goose StatementBegin
CREATE FUNCTION check_cut_is_open() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF (SELECT min(period) FROM changed) <= (SELECT max(period) FROM cuts) THEN
        RAISE check_violation USING MESSAGE = 'opening_balances: rows are never changed once their cut is sealed';
    END IF;
    RETURN NULL;
END $$;
-- +goose StatementEnd

CREATE TRIGGER none_added_once_sealed AFTER INSERT ON opening_balances REFERENCING NEW TABLE AS changed EXECUTE FUNCTION check_cut_is_open();
CREATE TRIGGER none_deleted_once_sealed AFTER DELETE ON opening_balances REFERENCING OLD TABLE AS changed EXECUTE FUNCTION check_cut_is_open();
CREATE TRIGGER never_changed BEFORE UPDATE OR TRUNCATE ON opening_balances EXECUTE FUNCTION refuse('rows are never changed');

-- How far the job cut has come with the next one. The key of the seals signs it.
CREATE TABLE unfinished_cut (
    only_row  boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    progress  text NOT NULL DEFAULT '', -- one line of JSON
    signature bytea NOT NULL DEFAULT ''
);
INSERT INTO unfinished_cut DEFAULT VALUES;
GRANT SELECT, UPDATE (progress, signature) ON unfinished_cut TO wonjang_writer;

INSERT INTO jobs (name) VALUES ('cut');

-- +goose StatementBegin
-- A period whose end fell inside a checkpoint could never have a cut. Only a worker of an older release would sign one.
CREATE FUNCTION check_checkpoint() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (SELECT FROM periods WHERE first_commit > substring(NEW.statement FROM '"from":(\d+)')::xid8
                                     AND first_commit < substring(NEW.statement FROM '"to":(\d+)')::xid8) THEN
        RAISE check_violation USING MESSAGE = 'checkpoints: one must end where a period does; upgrade this worker';
    END IF;
    RETURN NEW;
END $$;
-- +goose StatementEnd

CREATE TRIGGER within_a_period BEFORE INSERT ON checkpoints FOR EACH ROW EXECUTE FUNCTION check_checkpoint();

-- +goose StatementBegin
-- What to make of an entry that was looked for and not found: an error if it is in a detached period, and otherwise NULL.
CREATE FUNCTION missing_entry(account uuid, number bigint) RETURNS bigint LANGUAGE plpgsql STABLE AS $$
BEGIN
    IF period_of_entry(account, number) < first_attached_period() THEN
        RAISE SQLSTATE 'WJ410' USING MESSAGE = format('the entry is in period %s, which is archived', period_of_entry(account, number));
    END IF;
    RETURN NULL;
END $$;
-- +goose StatementEnd

-- +goose StatementBegin
-- An account's balance after one of its entries. The last of each period needs no more than the cut that follows it.
CREATE FUNCTION balance_after_entry(account uuid, number bigint) RETURNS bigint LANGUAGE plpgsql STABLE STRICT AS $$
DECLARE
    held_in smallint := period_of_entry(account, number);
BEGIN
    IF number < 1 THEN
        RETURN 0;
    END IF;
    RETURN coalesce((SELECT balance_after FROM ledger_entries WHERE period = held_in AND account_id = account AND sequence_no = number),
                    (SELECT balance FROM opening_balances WHERE period = held_in + 1 AND account_id = account AND sequence_no = number),
                    missing_entry(account, number), 0);
END $$;
-- +goose StatementEnd

-- +goose StatementBegin
-- The number of an account's first entry at or after a time, or one past its last.
-- Sequence numbers are gapless and in time order, so a binary search over the
-- primary key does the work of a second index on the largest table. The cuts say in which period to search.
CREATE OR REPLACE FUNCTION first_entry_since(account uuid, since timestamptz) RETURNS bigint
LANGUAGE plpgsql STABLE STRICT AS $$
DECLARE
    low          bigint := 1;
    high         bigint := (SELECT last_sequence_no + 1 FROM accounts WHERE id = account);
    first_period smallint := coalesce((SELECT max(period) FROM cuts), 0);
    last_period  smallint := 32767;
    middle       bigint;
    opening      record;
BEGIN
    WHILE first_period > 0 LOOP
        SELECT sequence_no, posted_at INTO opening FROM opening_balances WHERE period = first_period AND account_id = account;
        IF NOT FOUND OR opening.posted_at < since THEN
            low := coalesce(opening.sequence_no, 0) + 1;
            EXIT;
        END IF;
        high := opening.sequence_no;
        first_period := first_period - 1;
        last_period := first_period;
    END LOOP;
    WHILE low < high LOOP
        middle := (low + high) / 2;
        IF coalesce((SELECT posted_at < since FROM ledger_entries
                     WHERE period BETWEEN first_period AND last_period AND account_id = account AND sequence_no = middle LIMIT 1),
                    missing_entry(account, middle) > 0) THEN
            low := middle + 1;
        ELSE
            high := middle;
        END IF;
    END LOOP;
    RETURN low;
END $$;
-- +goose StatementEnd

-- +goose StatementBegin
-- An account's balance after the transactions that are dated at or before an instant. That is its entries
-- up to the number through, and as many later ones as postdated says.
CREATE OR REPLACE FUNCTION balance_at(account uuid, instant timestamptz)
RETURNS TABLE (balance bigint, through bigint, postdated bigint)
LANGUAGE sql STABLE AS $$
    SELECT (coalesce(n.balance, balance_after_entry(account, n.through)) + late.change)::bigint, n.through, late.entries
    FROM (SELECT coalesce(newest.sequence_no, first_entry_since(account, instant + interval '1 microsecond') - 1) AS through, newest.balance_after AS balance
          FROM (SELECT) one
          LEFT JOIN (SELECT e.* FROM accounts a, LATERAL (SELECT sequence_no, balance_after, posted_at FROM ledger_entries
                                                          WHERE period = a.period AND account_id = a.id AND sequence_no = a.last_sequence_no LIMIT 1) e
                     WHERE a.id = account) newest ON newest.posted_at <= instant
          OFFSET 0) n,
         -- postdated_entries is not sealed, so it only says where to look.
         LATERAL (SELECT count(*) AS entries, coalesce(sum(CASE e.direction WHEN 'credit' THEN e.amount ELSE -e.amount END), 0) AS change
                  FROM postdated_entries p
                  LEFT JOIN LATERAL (SELECT * FROM ledger_entries WHERE account_id = p.account_id AND sequence_no = p.sequence_no OFFSET 0) e ON true
                  WHERE p.account_id = account AND p.sequence_no > n.through AND p.effective_at <= instant
                    AND CASE WHEN e.transaction_id IS NULL THEN missing_entry(account, p.sequence_no) > 0
                             ELSE (SELECT effective_at FROM ledger_transactions WHERE period = e.period AND id = e.transaction_id) <= instant END) late
$$;
-- +goose StatementEnd
