-- +goose Up

-- How far the job verify_new has come, and what it has found. The key of the seals signs it.
CREATE TABLE routine_verification (
    only_row  boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    progress  text NOT NULL DEFAULT '', -- one line of JSON
    signature bytea NOT NULL DEFAULT ''
);
INSERT INTO routine_verification DEFAULT VALUES;
GRANT SELECT, UPDATE (progress, signature) ON routine_verification TO wonjang_writer;

ALTER TABLE verifications ADD signature bytea NOT NULL DEFAULT ''; -- of its progress
GRANT UPDATE (signature), DELETE ON verifications TO wonjang_writer;

-- When each device last signed in, once its sessions have been deleted.
CREATE TABLE last_sessions (
    device_id  uuid PRIMARY KEY,
    expires_at timestamptz NOT NULL
) WITH (fillfactor = 90);
GRANT SELECT, INSERT, UPDATE (expires_at), DELETE ON last_sessions TO wonjang_writer;

INSERT INTO jobs (name) VALUES ('verify_new'), ('pack_checkpoints'), ('forget_expired');
