-- +goose Up

CREATE TABLE operators (
    id         uuid PRIMARY KEY,
    created_at timestamptz NOT NULL DEFAULT now(),
    disabled   boolean NOT NULL DEFAULT false,
    name       text NOT NULL,
    roles      text[] NOT NULL CHECK (roles <@ ARRAY['support', 'operator', 'approver', 'admin']),
    token_hash bytea NOT NULL UNIQUE -- SHA-256; the token itself is shown once and not kept
);
CREATE UNIQUE INDEX operators_by_name ON operators (lower(name));

-- One operator's request to move money, which waits for a second.
CREATE TABLE approvals (
    id              uuid PRIMARY KEY,
    requested_by    uuid NOT NULL REFERENCES operators,
    account_id      uuid NOT NULL REFERENCES accounts,
    amount          bigint NOT NULL CHECK (amount BETWEEN 1 AND 9007199254740991),
    created_at      timestamptz NOT NULL DEFAULT now(),
    decided_at      timestamptz,
    decided_by      uuid REFERENCES operators,
    transfer_id     uuid, -- the transfer that carried it out
    direction       text NOT NULL CHECK (direction IN ('debit', 'credit')),
    currency        text NOT NULL,
    reason          text NOT NULL,
    idempotency_key text COLLATE "C" NOT NULL,
    status          text NOT NULL DEFAULT 'pending' CHECK (status IN ('pending', 'approved', 'rejected')),
    CONSTRAINT one_approval_for_each_key UNIQUE (requested_by, idempotency_key),
    CONSTRAINT decision_has_a_decider CHECK ((status = 'pending') = (decided_by IS NULL)),
    CONSTRAINT maker_is_not_checker CHECK (decided_by <> requested_by)
);
CREATE INDEX approvals_by_status ON approvals (status, id);

GRANT SELECT, INSERT, UPDATE (disabled) ON operators TO wonjang_writer;
GRANT SELECT, INSERT, UPDATE (status, decided_at, decided_by, transfer_id) ON approvals TO wonjang_writer;
