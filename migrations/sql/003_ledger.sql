-- +goose Up

-- A balance is credits less debits. The bank's own accounts have no owner and may
-- be negative, so the balances of each currency always sum to zero.
CREATE TABLE accounts (
    id               uuid PRIMARY KEY,
    owner_id         uuid REFERENCES customers,
    ledger_balance   bigint NOT NULL DEFAULT 0,
    reserved_amount  bigint NOT NULL DEFAULT 0 CHECK (reserved_amount >= 0),
    version          bigint NOT NULL DEFAULT 1,
    last_sequence_no bigint NOT NULL DEFAULT 0,
    created_at       timestamptz NOT NULL DEFAULT now(),
    updated_at       timestamptz NOT NULL DEFAULT now(),
    number           text COLLATE "C" NOT NULL UNIQUE,
    currency         text NOT NULL DEFAULT 'KRW',
    status           text NOT NULL DEFAULT 'active' CHECK (status IN ('active', 'frozen', 'closed')),
    CONSTRAINT available_balance_is_not_negative CHECK (owner_id IS NULL OR ledger_balance >= reserved_amount),
    CONSTRAINT balance_fits_in_json CHECK (owner_id IS NULL OR ledger_balance <= 9007199254740991),
    CONSTRAINT closed_account_is_empty CHECK (status <> 'closed' OR ledger_balance = 0)
) WITH (fillfactor = 70);

CREATE TRIGGER never_deleted BEFORE DELETE OR TRUNCATE ON accounts
    EXECUTE FUNCTION refuse('rows are never deleted; close the account');

-- The bank keeps the currencies that it has a funding account for.
INSERT INTO accounts (id, number, currency)
SELECT gen_random_uuid(), 'funding-' || currency, currency
FROM unnest(ARRAY['KRW', 'USD', 'EUR', 'JPY', 'GBP', 'CNY']) AS currency;

-- An entry has no foreign keys, which run a query and take a lock for every row.
-- The statement triggers below check the same references.
CREATE TABLE ledger_transactions (
    id           uuid PRIMARY KEY,
    transfer_id  uuid NOT NULL,
    effective_at timestamptz NOT NULL,
    written_by   xid8 NOT NULL DEFAULT pg_current_xact_id(),
    reverses     uuid REFERENCES ledger_transactions,
    kind         text NOT NULL,
    currency     text NOT NULL,
    CONSTRAINT once_for_each_transfer UNIQUE (transfer_id, kind),
    CONSTRAINT reversal_names_its_original CHECK ((kind = 'reversal') = (reverses IS NOT NULL))
);
CREATE UNIQUE INDEX reversed_once ON ledger_transactions (reverses) WHERE reverses IS NOT NULL;

CREATE TABLE ledger_entries (
    account_id     uuid NOT NULL,
    transaction_id uuid NOT NULL,
    sequence_no    bigint NOT NULL CHECK (sequence_no > 0),
    amount         bigint NOT NULL CHECK (amount BETWEEN 1 AND 9007199254740991),
    balance_after  bigint NOT NULL,
    posted_at      timestamptz NOT NULL, -- never falls as sequence_no rises
    direction      text NOT NULL CHECK (direction IN ('debit', 'credit')),
    PRIMARY KEY (account_id, sequence_no)
);

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON ledger_transactions
    EXECUTE FUNCTION refuse('rows are never changed; post a reversal');
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON ledger_entries
    EXECUTE FUNCTION refuse('rows are never changed; post a reversal');

-- Entries and the balances that they change are written by one statement. The next
-- two triggers run at its end, and hold each to the other.

-- +goose StatementBegin
CREATE FUNCTION check_entries() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    faulty uuid;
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
    WHERE (e.total = 0 AND e.booked AND t.currency = e.currency AND t.written_by = pg_current_xact_id()) IS NOT TRUE
    LIMIT 1;
    IF FOUND THEN
        RAISE check_violation USING MESSAGE = format(
            'ledger transaction %s must be new, balance in one currency, and be booked to its accounts', faulty);
    END IF;
    RETURN NULL;
END $$;
-- +goose StatementEnd

CREATE TRIGGER transactions_balance AFTER INSERT ON ledger_entries
    REFERENCING NEW TABLE AS new_entries EXECUTE FUNCTION check_entries();

-- +goose StatementBegin
CREATE FUNCTION check_balances() RETURNS trigger LANGUAGE plpgsql AS $$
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
             WHERE account_id = a.id AND sequence_no > a.from_no AND sequence_no <= a.to_no) e
    WHERE (e.moved = a.moved AND e.entries = a.to_no - a.from_no) IS NOT TRUE
    LIMIT 1;
    IF FOUND THEN
        RAISE check_violation USING MESSAGE = format(
            'account %s must change by exactly its new entries, with no gap in their sequence', faulty);
    END IF;
    RETURN NULL;
END $$;
-- +goose StatementEnd

CREATE TRIGGER balances_follow_entries AFTER UPDATE ON accounts
    REFERENCING OLD TABLE AS old_accounts NEW TABLE AS new_accounts EXECUTE FUNCTION check_balances();

CREATE TRIGGER opens_empty BEFORE INSERT ON accounts FOR EACH ROW
    WHEN (NEW.ledger_balance <> 0 OR NEW.last_sequence_no <> 0)
    EXECUTE FUNCTION refuse('an account opens with no money and no entries');

-- The number of an account's first entry at or after a time, or one past its last.
-- Sequence numbers are gapless and in time order, so a binary search over the
-- primary key does the work of a second index on the largest table.
-- +goose StatementBegin
CREATE FUNCTION first_entry_since(account uuid, since timestamptz) RETURNS bigint
LANGUAGE plpgsql STABLE STRICT AS $$
DECLARE
    low    bigint := 1;
    high   bigint := (SELECT last_sequence_no + 1 FROM accounts WHERE id = account);
    middle bigint;
BEGIN
    WHILE low < high LOOP
        middle := (low + high) / 2;
        IF (SELECT posted_at < since FROM ledger_entries WHERE account_id = account AND sequence_no = middle) THEN
            low := middle + 1;
        ELSE
            high := middle;
        END IF;
    END LOOP;
    RETURN low;
END $$;
-- +goose StatementEnd

GRANT SELECT, INSERT, UPDATE (ledger_balance, reserved_amount, version, last_sequence_no, updated_at, status)
    ON accounts TO wonjang_writer;
GRANT SELECT, INSERT ON ledger_transactions, ledger_entries TO wonjang_writer;
GRANT SELECT ON accounts, ledger_transactions, ledger_entries TO wonjang_reader;
