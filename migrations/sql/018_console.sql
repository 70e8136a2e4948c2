-- +goose Up

-- A browser's sign-in. Its cookie holds a secret, which both finds the row and opens
-- the token, so neither the cookie nor this table gives the token away alone.
CREATE TABLE console_sessions (
    id           bytea PRIMARY KEY,
    operator_id  uuid NOT NULL REFERENCES operators,
    expires_at   timestamptz NOT NULL,
    sealed_token bytea NOT NULL
);
CREATE INDEX console_sessions_by_operator ON console_sessions (operator_id, expires_at);

-- The forms that a session has sent, so that sending one again does nothing.
CREATE TABLE console_submissions (
    session_id bytea NOT NULL REFERENCES console_sessions ON DELETE CASCADE,
    id         text COLLATE "C" NOT NULL,
    receipt    json, -- NULL while it is being carried out
    PRIMARY KEY (session_id, id)
);

GRANT SELECT, INSERT, DELETE ON console_sessions TO wonjang_writer;
GRANT SELECT, INSERT, UPDATE (receipt), DELETE ON console_submissions TO wonjang_writer;
