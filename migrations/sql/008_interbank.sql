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

-- The order of recovery: oldest first, and within a minute the largest.
CREATE INDEX transfers_to_recover ON transfers (date_bin('1 minute', created_at, timestamptz 'epoch'), amount DESC)
    WHERE next_action_at IS NOT NULL;
CREATE INDEX transfers_for_operators ON transfers (id) WHERE attention IS NOT NULL;

-- What was asked for never changes; only what became of it does.
GRANT UPDATE (status, steps, transaction_id, source_version, updated_at, next_action_at, network_reference, network, attention)
    ON transfers TO wonjang_writer;

-- When the customer's allowance of recipient checks will be whole again.
ALTER TABLE customers ADD checks_restored_at timestamptz;
GRANT UPDATE (checks_restored_at) ON customers TO wonjang_writer;
