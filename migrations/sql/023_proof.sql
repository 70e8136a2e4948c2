-- +goose Up

-- A credit's key is its TxId, by which statements find it. This finds it by its other name.
CREATE TABLE credit_uetrs (
    uetr        uuid PRIMARY KEY,
    transfer_id uuid NOT NULL
);
GRANT SELECT, INSERT ON credit_uetrs TO wonjang_writer;

-- What a gateway has said is kept apart from what an operator has uploaded.
ALTER TABLE statement_lines
    ADD fetched_times integer, -- how many of its bookings the gateway has shown; if NULL, its statement tells
    ADD doubtful      boolean NOT NULL DEFAULT false; -- it proves no payment: it is a reversal, or may not be booked
GRANT UPDATE (fetched_times, doubtful, statement_id, file_row) ON statement_lines TO wonjang_writer;

ALTER TABLE statement_routes ADD vouched tstzmultirange NOT NULL DEFAULT '{}'; -- the times that the gateway's own statements cover
GRANT UPDATE (vouched) ON statement_routes TO wonjang_writer;

ALTER TABLE statements ADD requests integer NOT NULL DEFAULT 0; -- that it raised
GRANT UPDATE (requests) ON statements TO wonjang_writer;

-- The latest request that an uploaded line raised about a payment.
CREATE TABLE statement_requests (
    approval_id uuid NOT NULL REFERENCES approvals,
    reference   text COLLATE "C" PRIMARY KEY
);
GRANT SELECT, INSERT, UPDATE (approval_id) ON statement_requests TO wonjang_writer;

-- Such a request becomes obsolete when its proof goes, and nobody has then decided it.
ALTER TABLE approvals
    DROP CONSTRAINT decision_has_a_decider,
    ADD CONSTRAINT decision_has_a_decider CHECK (status = 'obsolete' OR (status = 'pending') = (decided_by IS NULL)) NOT VALID; -- every older row has one
