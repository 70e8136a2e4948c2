-- +goose Up

-- Rows are sealed by the database transaction that wrote them. An entry's is that
-- of its ledger transaction.
ALTER TABLE ledger_entries ADD written_by xid8, DISABLE TRIGGER append_only;
UPDATE ledger_entries e SET written_by = x.written_by FROM ledger_transactions x WHERE x.id = e.transaction_id;
ALTER TABLE ledger_entries
    ALTER written_by SET DEFAULT pg_current_xact_id(), ALTER written_by SET NOT NULL, ENABLE TRIGGER append_only;

-- A commit's rows share one key, which a B-tree stores once. BRIN would be smaller
-- still, but every search reads all of it, and all that vacuum has yet to summarise.
CREATE INDEX transactions_by_commit ON ledger_transactions (written_by);
CREATE INDEX entries_by_commit ON ledger_entries (written_by);
CREATE INDEX audit_events_by_commit ON audit_events (written_by);

CREATE TABLE checkpoints (
    number    bigint PRIMARY KEY CHECK (number > 0),
    statement text NOT NULL, -- one line of JSON; the signature covers these very bytes
    signature bytea NOT NULL
);
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON checkpoints
    EXECUTE FUNCTION refuse('rows are never changed');
GRANT SELECT, INSERT ON checkpoints TO wonjang_writer;

CREATE TABLE verifications (
    id          uuid PRIMARY KEY,
    created_at  timestamptz NOT NULL DEFAULT now(),
    started_at  timestamptz,
    finished_at timestamptz,
    progress    json NOT NULL DEFAULT '{}', -- how far it has come, for the next worker to go on from
    findings    json NOT NULL DEFAULT '[]'
);
CREATE UNIQUE INDEX one_verification_waits ON verifications ((true)) WHERE started_at IS NULL;
CREATE INDEX unfinished_verifications ON verifications (id) WHERE finished_at IS NULL;
GRANT SELECT, INSERT, UPDATE (started_at, finished_at, progress, findings) ON verifications TO wonjang_writer;

INSERT INTO jobs (name) VALUES ('seal'), ('verify');
