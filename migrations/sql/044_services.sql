-- +goose Up

-- A back end: one of the bank's own systems. It has the id of the request that registers
-- it, and counts only once that request is approved.
CREATE TABLE services (
    id         uuid PRIMARY KEY REFERENCES approvals,
    revoked_at timestamptz,
    name       text NOT NULL,
    scopes     text[] NOT NULL
);
GRANT SELECT, INSERT, UPDATE (revoked_at) ON services TO wonjang_writer;

-- A key that a back end signs in with. It too has the id of its request, and counts only once that is approved.
CREATE TABLE service_keys (
    id           uuid PRIMARY KEY REFERENCES approvals,
    service_id   uuid NOT NULL REFERENCES services,
    last_used_at timestamptz,
    removed_at   timestamptz,
    public_key   bytea NOT NULL -- SPKI DER
);
CREATE INDEX service_keys_by_service ON service_keys (service_id);
GRANT SELECT, INSERT, UPDATE (last_used_at, removed_at) ON service_keys TO wonjang_writer;

-- A back end's token. The row outlasts the assertion that it was given for, so that one assertion gets one token.
CREATE TABLE service_tokens (
    token_hash   bytea PRIMARY KEY, -- SHA-256
    service_id   uuid NOT NULL REFERENCES services,
    key_id       uuid NOT NULL REFERENCES service_keys,
    expires_at   timestamptz NOT NULL,
    assertion_id bytea NOT NULL, -- SHA-256 of the jti
    scopes       text[] NOT NULL,
    CONSTRAINT one_token_for_each_assertion UNIQUE (service_id, assertion_id)
);
CREATE INDEX service_tokens_by_expiry ON service_tokens (service_id, expires_at);
GRANT SELECT, INSERT, DELETE ON service_tokens TO wonjang_writer;

ALTER TABLE approvals
    DROP CONSTRAINT request_is_whole,
    ADD CONSTRAINT request_is_whole CHECK (
        (kind IN ('adjustment', 'booking')) = (direction IS NOT NULL) AND (kind = 'resolution') = (outcome IS NOT NULL)
        AND (kind NOT IN ('reversal', 'resolution') OR transfer_id IS NOT NULL) AND (kind <> 'booking' OR break_id IS NOT NULL)
        AND CASE WHEN kind IN ('device', 'operator', 'service', 'service_key') THEN access IS NOT NULL AND amount = 0
                 WHEN kind = 'withdrawal' THEN statement_id IS NOT NULL AND amount = 0
                 ELSE account_id IS NOT NULL AND amount >= 1 AND amount <= 9007199254740991 END
    ) NOT VALID; -- every older row met a stricter rule
