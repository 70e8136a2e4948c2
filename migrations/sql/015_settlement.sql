-- +goose Up

-- The bank's money with whoever settles the network, such as the central bank.
INSERT INTO accounts (id, number, currency)
SELECT gen_random_uuid(), 'settlement-' || currency, currency FROM accounts WHERE number = 'funding-' || currency;

-- A closed business day is a range of the clearing account's entries. Those are
-- numbered with no gap, so each belongs to one day and a closed day takes no more.
CREATE TABLE settlement_days (
    day               date PRIMARY KEY,
    clearing_id       uuid NOT NULL REFERENCES accounts,
    after_sequence_no bigint NOT NULL,
    last_sequence_no  bigint NOT NULL CHECK (last_sequence_no >= after_sequence_no),
    closed_at         timestamptz NOT NULL,
    computed_at       timestamptz,
    settled_at        timestamptz,
    currency          text NOT NULL
);
CREATE INDEX unsettled_days ON settlement_days (day) WHERE settled_at IS NULL;

CREATE TABLE settlement_positions (
    day            date NOT NULL REFERENCES settlement_days,
    sent_count     bigint NOT NULL,
    sent           bigint NOT NULL,
    received_count bigint NOT NULL,
    received       bigint NOT NULL,
    returned_count bigint NOT NULL,
    returned       bigint NOT NULL,
    transfer_id    uuid, -- that posted the net; NULL until then, and for a net of zero
    bank_code      text NOT NULL,
    PRIMARY KEY (day, bank_code)
);
GRANT SELECT, INSERT, UPDATE (computed_at, settled_at) ON settlement_days TO wonjang_writer;
GRANT SELECT, INSERT, UPDATE (transfer_id) ON settlement_positions TO wonjang_writer;

INSERT INTO jobs (name) VALUES ('settlement');
