-- +goose Up

-- The keys with which write services are signing tokens, so that a read service can tell
-- whether it was given the right public key. There are two only while one replaces another.
CREATE TABLE token_keys (
    fingerprint text PRIMARY KEY, -- of the public key
    seen_at     timestamptz NOT NULL
);

GRANT SELECT, INSERT, UPDATE, DELETE ON token_keys TO wonjang_writer;
GRANT SELECT ON token_keys TO wonjang_reader;
