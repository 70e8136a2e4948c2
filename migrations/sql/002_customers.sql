-- +goose Up

-- A customer's row is the lock for their idempotency keys, devices and limits.
-- Today's usage lives on it, so a transfer updates one row that always exists.
CREATE TABLE customers (
    id                 uuid PRIMARY KEY,
    per_transfer_limit bigint NOT NULL CHECK (per_transfer_limit >= 0),
    daily_limit        bigint NOT NULL CHECK (daily_limit >= 0),
    used_amount        bigint NOT NULL CHECK (used_amount >= 0),
    version            bigint NOT NULL, -- rises when account_ids changes
    created_at         timestamptz NOT NULL,
    usage_day          date NOT NULL,
    name               text NOT NULL,
    account_ids        uuid[] NOT NULL  -- oldest first
) WITH (fillfactor = 70); -- room to update a row in its page, and leave the indexes alone

-- Not a CHECK, because a limit may be lowered to less than was already used.
CREATE TRIGGER daily_limit_holds BEFORE UPDATE ON customers FOR EACH ROW
    WHEN (NEW.used_amount > NEW.daily_limit
          AND (NEW.used_amount > OLD.used_amount OR NEW.usage_day <> OLD.usage_day))
    EXECUTE FUNCTION refuse('usage would pass the daily limit');

CREATE TABLE devices (
    id               uuid PRIMARY KEY,
    customer_id      uuid NOT NULL REFERENCES customers,
    version          bigint NOT NULL,
    created_at       timestamptz NOT NULL,
    revoked          boolean NOT NULL,
    public_key       bytea NOT NULL, -- P-256, SPKI DER
    revoked_sessions jsonb           -- session id to expiry, for tokens that were signed out early
);
CREATE INDEX devices_by_customer ON devices (customer_id);

-- A session's id comes from its challenge, so the primary key makes a challenge
-- single-use. A device's expired rows go when it next signs in.
CREATE TABLE sessions (
    id         uuid PRIMARY KEY,
    device_id  uuid NOT NULL REFERENCES devices,
    expires_at timestamptz NOT NULL
);
CREATE INDEX sessions_by_device ON sessions (device_id, expires_at);

GRANT SELECT, INSERT, UPDATE (per_transfer_limit, daily_limit, used_amount, usage_day, account_ids, version)
    ON customers TO wonjang_writer;
GRANT SELECT, INSERT, UPDATE (revoked, revoked_sessions, version) ON devices TO wonjang_writer;
GRANT SELECT, INSERT, DELETE ON sessions TO wonjang_writer;
GRANT SELECT (id, name, account_ids, version) ON customers TO wonjang_reader;
GRANT SELECT (id, customer_id, revoked, revoked_sessions, version) ON devices TO wonjang_reader;
