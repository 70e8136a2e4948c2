-- +goose Up

-- Commits lock these first. Taken later, they would be waited for by a commit that has the table of transfers, which this script needs.
LOCK TABLE customers, accounts IN EXCLUSIVE MODE;

-- A customer's instruction to pay later, once or by a rule. It holds no money. The customer's lock guards the row.
CREATE TABLE standing_orders (
    id                         uuid PRIMARY KEY,
    customer_id                uuid NOT NULL REFERENCES customers,
    source_account_id          uuid NOT NULL REFERENCES accounts,
    device_id                  uuid NOT NULL, -- that signed it, or last resumed it
    amount                     bigint NOT NULL CHECK (amount BETWEEN 1 AND 9007199254740991),
    max_fee                    bigint NOT NULL,
    version                    bigint NOT NULL,
    created_at                 timestamptz NOT NULL,
    starts_at                  timestamptz NOT NULL,
    ends_at                    timestamptz, -- after which nothing falls due, by the rule's COUNT or UNTIL
    due_at                     timestamptz, -- the first occurrence that has no result
    next_run_at                timestamptz, -- when a worker takes it up
    doubtful_until             timestamptz, -- what was due by then may have been paid in commits that the ledger has lost
    short                      boolean NOT NULL, -- that occurrence has failed once, for want of money
    idempotency_key            text COLLATE "C" NOT NULL,
    request_hash               bytea NOT NULL,
    destination_bank_code      text NOT NULL,
    destination_account_number text NOT NULL,
    currency                   text NOT NULL,
    memo                       text NOT NULL,
    rail                       text NOT NULL,
    rrule                      text NOT NULL,
    status                     text NOT NULL CHECK (status IN ('active', 'paused', 'cancelled', 'finished')),
    reason                     text NOT NULL, -- why it is paused or cancelled
    CONSTRAINT one_standing_order_for_each_key UNIQUE (customer_id, idempotency_key),
    CONSTRAINT runs_while_active CHECK ((status = 'active') = (next_run_at IS NOT NULL)),
    CONSTRAINT due_until_it_ends CHECK ((status IN ('active', 'paused')) = (due_at IS NOT NULL))
);
CREATE INDEX due_standing_orders ON standing_orders (next_run_at, id) WHERE next_run_at IS NOT NULL;
GRANT SELECT, INSERT, UPDATE (device_id, version, due_at, next_run_at, doubtful_until, short, status, reason) ON standing_orders TO wonjang_writer;

-- What became of each occurrence.
CREATE TABLE standing_runs (
    standing_order_id uuid NOT NULL,
    due_at            timestamptz NOT NULL,
    transfer_id       uuid, -- NULL if it was skipped
    try               integer NOT NULL CHECK (try IN (1, 2)), -- the second follows a short balance
    PRIMARY KEY (standing_order_id, due_at, try)
);
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON standing_runs FOR EACH STATEMENT EXECUTE FUNCTION refuse('rows are never changed');
GRANT SELECT, INSERT ON standing_runs TO wonjang_writer;

-- Which worker pays the orders that are due. That only saves work, since each is decided under its customer's lock.
CREATE TABLE standing_runner (
    only_row     boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    holder       uuid,
    leased_until timestamptz
);
INSERT INTO standing_runner DEFAULT VALUES;
GRANT SELECT, UPDATE (holder, leased_until) ON standing_runner TO wonjang_writer;

ALTER TABLE transfers
    ADD standing_order_id uuid; -- of which it is a payment

-- Like erase_from_customer, it can only remove text, and only that of a customer who is being erased.
-- +goose StatementBegin
CREATE FUNCTION erase_from_standing_orders(leaver uuid) RETURNS void LANGUAGE sql SECURITY DEFINER
BEGIN ATOMIC
    UPDATE standing_orders SET memo = '', request_hash = '', idempotency_key = 'erased ' || gen_random_uuid()
    WHERE customer_id = leaver AND EXISTS (SELECT FROM pending_erasures WHERE customer_id = leaver);
END;
-- +goose StatementEnd
REVOKE EXECUTE ON FUNCTION erase_from_standing_orders FROM PUBLIC;
GRANT EXECUTE ON FUNCTION erase_from_standing_orders TO wonjang_writer;

-- The same for other people's orders that have paid the customer, whose memos go if they have the customer's name.
-- +goose StatementBegin
CREATE FUNCTION erase_from_orders_paying(leaver uuid, payments uuid[]) RETURNS void LANGUAGE sql SECURITY DEFINER
BEGIN ATOMIC
    UPDATE standing_orders o SET memo = '', request_hash = ''
    FROM pending_erasures p JOIN customers c ON c.id = p.customer_id
    WHERE p.customer_id = leaver AND o.id = ANY (ARRAY(SELECT t.standing_order_id FROM transfers t WHERE t.id = ANY (payments)))
      AND o.destination_account_number IN (SELECT a.number FROM accounts a WHERE a.id = ANY (c.account_ids))
      AND strpos(name_key(o.memo), nullif(name_key(c.name), '')) > 0;
END;
-- +goose StatementEnd
REVOKE EXECUTE ON FUNCTION erase_from_orders_paying FROM PUBLIC;
GRANT EXECUTE ON FUNCTION erase_from_orders_paying TO wonjang_writer;
