-- +goose Up

-- What customers owe for payments that the network made after they had been told of a failure.
INSERT INTO accounts (id, number, currency)
SELECT gen_random_uuid(), 'receivable-' || currency, currency FROM accounts WHERE number = 'funding-' || currency;

-- A reversal or a resolution names its transfer from the start, and has that transfer's source and amount.
ALTER TABLE approvals
    ADD kind    text NOT NULL DEFAULT 'adjustment' CHECK (kind IN ('adjustment', 'reversal', 'resolution')),
    ADD outcome text CHECK (outcome IN ('posted', 'failed', 'returned')),
    -- What a resolution was asked about. It lapses if the transfer has left that status.
    ADD attempt     integer NOT NULL DEFAULT 0,
    ADD from_status text NOT NULL DEFAULT '',
    ALTER direction DROP NOT NULL,
    DROP CONSTRAINT approvals_status_check,
    ADD CHECK (status IN ('pending', 'approved', 'rejected', 'obsolete')),
    ADD CONSTRAINT request_is_whole CHECK (
        (kind = 'adjustment') = (direction IS NOT NULL) AND (kind = 'resolution') = (outcome IS NOT NULL)
        AND (kind = 'adjustment' OR transfer_id IS NOT NULL));

-- A customer's word that they sent a transfer by mistake.
CREATE TABLE claims (
    id           uuid PRIMARY KEY, -- the same as its transfer's
    claimant_id  uuid NOT NULL REFERENCES customers,
    recipient_id uuid REFERENCES customers, -- NULL at another bank
    created_at   timestamptz NOT NULL,
    updated_at   timestamptz NOT NULL,
    approval_id  uuid REFERENCES approvals, -- the reversal that winning led to
    status       text NOT NULL CHECK (status IN ('open', 'awaiting_verdict', 'won', 'lost')),
    reason       text NOT NULL,
    decided_by   text NOT NULL CHECK (decided_by IN ('', 'recipient', 'bank')),
    evidence     json NOT NULL,             -- [{"at", "operator_id", "note"}]
    CONSTRAINT verdict_has_a_source CHECK ((status IN ('won', 'lost')) = (decided_by <> ''))
);
CREATE INDEX claims_by_status ON claims (status, id);
CREATE INDEX claims_by_claimant ON claims (claimant_id, id);
CREATE INDEX claims_by_recipient ON claims (recipient_id, id);
GRANT SELECT, INSERT, UPDATE (updated_at, approval_id, status, decided_by, evidence) ON claims TO wonjang_writer;
