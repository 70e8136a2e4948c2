-- +goose Up

-- A transfer is also the record of its idempotency key, so rows are never deleted.
CREATE TABLE transfers (
    id                         uuid PRIMARY KEY,
    caller_id                  uuid NOT NULL, -- the customer who sent it, or the approval of an adjustment
    source_account_id          uuid NOT NULL,
    amount                     bigint NOT NULL CHECK (amount BETWEEN 1 AND 9007199254740991),
    source_version             bigint NOT NULL,
    created_at                 timestamptz NOT NULL,
    updated_at                 timestamptz NOT NULL,
    next_action_at             timestamptz,
    usage_day                  date,          -- the day whose limit it counts against
    destination_account_id     uuid,          -- NULL at another bank, or if there is no such account
    transaction_id             uuid,          -- the ledger transaction that posted it
    idempotency_key            text COLLATE "C" NOT NULL,
    request_hash               bytea NOT NULL,
    destination_bank_code      text NOT NULL,
    destination_account_number text NOT NULL,
    currency                   text NOT NULL,
    memo                       text NOT NULL,
    rail                       text NOT NULL,
    status                     text NOT NULL
        CHECK (status IN ('RECEIVED', 'VALIDATED', 'RESERVED', 'UNKNOWN', 'POSTED', 'FAILED', 'REVERSED')),
    network_reference          text,
    steps                      json NOT NULL, -- [{"to", "at", "reason"}]; no "at" means created_at
    CONSTRAINT one_transfer_for_each_key UNIQUE (idempotency_key, caller_id),
    CONSTRAINT posted_has_a_transaction CHECK ((status IN ('POSTED', 'REVERSED')) = (transaction_id IS NOT NULL))
);
CREATE TRIGGER never_deleted BEFORE DELETE OR TRUNCATE ON transfers
    EXECUTE FUNCTION refuse('rows are never deleted; a key is kept for ever');

-- Both are partial, so that the planner can never use one to look for a key: on
-- most callers that looks as cheap, and on a payroll account it reads all history.
CREATE INDEX transfers_by_caller ON transfers (caller_id, created_at, id) WHERE rail <> 'adjustment';
CREATE INDEX open_transfers_by_caller ON transfers (caller_id, created_at, id)
    WHERE status IN ('RECEIVED', 'VALIDATED', 'RESERVED', 'UNKNOWN');

-- +goose StatementBegin
CREATE FUNCTION check_per_transfer_limit() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (SELECT FROM new_transfers t
               WHERE t.usage_day IS NOT NULL
                 AND t.amount > (SELECT per_transfer_limit FROM customers WHERE id = t.caller_id)) THEN
        RAISE check_violation USING MESSAGE = 'transfers: an amount would pass the per-transfer limit';
    END IF;
    RETURN NULL;
END $$;
-- +goose StatementEnd

CREATE TRIGGER per_transfer_limit_holds AFTER INSERT ON transfers
    REFERENCING NEW TABLE AS new_transfers EXECUTE FUNCTION check_per_transfer_limit();

GRANT SELECT, INSERT ON transfers TO wonjang_writer;
GRANT SELECT ON transfers TO wonjang_reader;
