-- +goose Up

-- What is known of each key, for staff to see and for a rotation to wait on. It holds no key.
CREATE TABLE keys (
    name         text NOT NULL, -- what it is for, such as token or route/primary
    id           text NOT NULL, -- its fingerprint
    state        text NOT NULL CHECK (state IN ('next', 'active', 'previous', 'retired')),
    step         integer NOT NULL, -- of the file that said so, which keeps an older file from undoing it
    since        timestamptz NOT NULL, -- when it came to that state
    last_used_at timestamptz,
    PRIMARY KEY (name, id)
);

GRANT SELECT, INSERT, UPDATE, DELETE ON keys TO wonjang_writer;
