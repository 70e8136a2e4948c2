-- +goose Up

-- Scheduled work. The migration that brings a job adds its row.
CREATE TABLE jobs (
    name            text PRIMARY KEY,
    enabled         boolean NOT NULL DEFAULT true,
    due_at          timestamptz NOT NULL DEFAULT now(),
    fence           bigint NOT NULL DEFAULT 0, -- rises with each claim, so a run can tell that it was taken over
    lease_until     timestamptz,               -- NULL between runs
    last_success_at timestamptz,
    failures        integer NOT NULL DEFAULT 0, -- in a row
    last_error      text NOT NULL DEFAULT ''
) WITH (fillfactor = 10);
GRANT SELECT, UPDATE (enabled, due_at, fence, lease_until, last_success_at, failures, last_error) ON jobs TO wonjang_writer;

INSERT INTO jobs (name) VALUES ('forget_addresses');
