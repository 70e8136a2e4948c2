-- +goose Up

ALTER TABLE transfers
    ADD execute_at   timestamptz,
    ADD recipient_id uuid, -- the customer whom an escrow is held for, who may see it
    ADD hold         text CHECK (hold IN ('delayed', 'escrow')),
    ADD CONSTRAINT hold_has_an_end CHECK ((hold IS NULL) = (execute_at IS NULL));
CREATE INDEX escrows_by_recipient ON transfers (recipient_id, created_at, id) WHERE recipient_id IS NOT NULL;
GRANT UPDATE (recipient_id) ON transfers TO wonjang_writer;
