-- +goose Up

-- The bank's account for the other side of imported balances.
INSERT INTO accounts (id, number, currency, type)
SELECT gen_random_uuid(), 'migration-' || currency, currency, 'asset'
FROM accounts WHERE number >= 'funding-' AND number < 'funding.' AND owner_id IS NULL;

-- A file of customers and balances from another core. It holds nothing about any one of them.
CREATE TABLE imports (
    id          uuid PRIMARY KEY,
    sha256      text NOT NULL, -- of the file's bytes
    encoding    text NOT NULL,
    total       json NOT NULL, -- the file's customers, accounts and balances
    imported    json NOT NULL, -- the same for those that are in the ledger, and so where a run goes on
    checked_at  timestamptz NOT NULL,
    approval_id uuid REFERENCES approvals, -- the latest that let it run
    stopped_at  timestamptz,
    finished_at timestamptz,
    CONSTRAINT one_import_for_each_file UNIQUE (sha256, encoding),
    CONSTRAINT runs_only_when_approved CHECK (approval_id IS NOT NULL OR imported ->> 'accounts' = '0')
);
GRANT SELECT, INSERT, UPDATE (imported, approval_id, stopped_at, finished_at) ON imports TO wonjang_writer;

ALTER TABLE approvals
    ADD import_id uuid, -- that is to be let run
    DROP CONSTRAINT request_is_whole,
    ADD CONSTRAINT request_is_whole CHECK (
        (kind IN ('adjustment', 'booking')) = (direction IS NOT NULL) AND (kind = 'resolution') = (outcome IS NOT NULL)
        AND (kind NOT IN ('reversal', 'resolution') OR transfer_id IS NOT NULL) AND (kind <> 'booking' OR break_id IS NOT NULL)
        AND CASE WHEN kind IN ('device', 'operator', 'service', 'service_key', 'erasure') THEN access IS NOT NULL AND amount = 0
                 WHEN kind = 'withdrawal' THEN statement_id IS NOT NULL AND amount = 0
                 WHEN kind = 'import' THEN import_id IS NOT NULL AND amount = 0
                 ELSE account_id IS NOT NULL AND amount >= 1 AND amount <= 9007199254740991 END
    ) NOT VALID; -- every older row met a stricter rule
