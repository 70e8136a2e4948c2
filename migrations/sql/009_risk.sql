-- +goose Up

ALTER TABLE customers
    ADD per_recipient_limit bigint NOT NULL DEFAULT 9007199254740991 CHECK (per_recipient_limit >= 0),
    ADD tier                text NOT NULL DEFAULT 'standard',
    ADD risk_profile        text NOT NULL DEFAULT 'standard',
    ADD velocity            json; -- the risk rules' counters for the customer and their devices
GRANT UPDATE (per_recipient_limit, tier, risk_profile, velocity) ON customers TO wonjang_writer;

-- Whom each customer has paid. The customer's lock guards their rows.
CREATE TABLE recipients (
    customer_id uuid NOT NULL,
    used_amount bigint NOT NULL CHECK (used_amount >= 0),
    transfers   bigint NOT NULL CHECK (transfers >= 0), -- their own, that have set out and not failed
    usage_day   date NOT NULL,
    account     text COLLATE "C" NOT NULL,              -- the bank's code, and then the number
    PRIMARY KEY (customer_id, account)
) WITH (fillfactor = 90);
INSERT INTO recipients (customer_id, account, transfers, usage_day, used_amount)
SELECT t.caller_id, t.destination_bank_code || t.destination_account_number, count(*), c.usage_day,
       coalesce(sum(t.amount) FILTER (WHERE t.usage_day = c.usage_day), 0)
FROM transfers t JOIN customers c ON c.id = t.caller_id
WHERE t.status <> 'FAILED' GROUP BY 1, 2, 4;
GRANT SELECT, INSERT, UPDATE (used_amount, transfers, usage_day) ON recipients TO wonjang_writer;

-- The risk rules' counters for IP addresses. A row is deleted once it has drained.
CREATE TABLE address_velocity (
    drains_at timestamptz NOT NULL,
    address   text COLLATE "C" NOT NULL,
    rule      text COLLATE "C" NOT NULL,
    PRIMARY KEY (address, rule)
) WITH (fillfactor = 70, vacuum_truncate = false);
GRANT SELECT, INSERT, UPDATE (drains_at), DELETE ON address_velocity TO wonjang_writer;

-- A transfer that an operator has to judge. The transfer's lock guards the row.
CREATE TABLE reviews (
    id         uuid PRIMARY KEY, -- the same as its transfer's
    device_id  uuid NOT NULL,    -- that sent it
    created_at timestamptz NOT NULL,
    expires_at timestamptz,      -- NULL for a shadow review, which holds nothing up
    decided_at timestamptz,
    decided_by uuid REFERENCES operators,
    grade      text NOT NULL,
    rules      text[] NOT NULL,
    status     text NOT NULL CHECK (status IN ('pending', 'approved', 'rejected', 'expired', 'cancelled')),
    CONSTRAINT verdict_has_an_operator CHECK ((status IN ('approved', 'rejected')) = (decided_by IS NOT NULL))
);
CREATE INDEX reviews_by_status ON reviews (status, id);
GRANT SELECT, INSERT, UPDATE (status, decided_at, decided_by) ON reviews TO wonjang_writer;

-- A reviewed transfer finds its recipient, and takes its limit usage, when it is approved.
ALTER TABLE transfers ADD CONSTRAINT review_expires CHECK (status <> 'RECEIVED' OR next_action_at IS NOT NULL);
GRANT UPDATE (destination_account_id, usage_day) ON transfers TO wonjang_writer;
