-- +goose Up

-- Money that has left for other banks, less what has come from them.
INSERT INTO accounts (id, number, currency)
SELECT gen_random_uuid(), 'clearing-' || currency, currency FROM accounts WHERE number = 'funding-' || currency;

-- A same-bank transfer leaves all three NULL, so they cost it nothing.
ALTER TABLE transfers
    ADD network   json, -- the attempts to send it to another bank
    ADD sender    json, -- who sent it from another bank
    ADD attention text, -- why an operator has to look at it
    ADD CONSTRAINT held_money_has_a_next_action
        CHECK (status NOT IN ('RESERVED', 'UNKNOWN') OR next_action_at IS NOT NULL OR attention IS NOT NULL);

-- The transfers that have a next action, for workers to claim. An index on transfers
-- would fill with dead entries between that table's rare vacuums; this stays small.
CREATE TABLE agenda (
    transfer_id uuid PRIMARY KEY,
    due_at      timestamptz NOT NULL, -- next_action_at, or the end of a worker's lease
    created_at  timestamptz NOT NULL,
    amount      bigint NOT NULL,
    bank_code   text NOT NULL
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000, vacuum_truncate = false);
CREATE INDEX agenda_by_time ON agenda (due_at);
GRANT SELECT, INSERT, UPDATE (due_at), DELETE ON agenda TO wonjang_writer;

CREATE INDEX transfers_for_operators ON transfers (id) WHERE attention IS NOT NULL;

-- What was asked for never changes; only what became of it does.
GRANT UPDATE (status, steps, transaction_id, source_version, updated_at, next_action_at, network_reference, network, attention)
    ON transfers TO wonjang_writer;

-- When the customer's allowance of recipient checks will be whole again.
ALTER TABLE customers ADD checks_restored_at timestamptz;
GRANT UPDATE (checks_restored_at) ON customers TO wonjang_writer;
