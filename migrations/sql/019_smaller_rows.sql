-- +goose Up

-- Most transfers are received, validated and posted by one commit. NULL says so in steps,
-- and stands for created_at in updated_at.
ALTER TABLE transfers ALTER steps DROP NOT NULL, ALTER updated_at DROP NOT NULL,
    ADD CONSTRAINT steps_are_told CHECK (steps IS NOT NULL OR status = 'POSTED') NOT VALID; -- no older row is NULL

-- These keys nearly always grow, so room left in a page is seldom used.
ALTER INDEX transfers_pkey SET (fillfactor = 100);
ALTER INDEX ledger_transactions_pkey SET (fillfactor = 100);
ALTER INDEX once_for_each_transfer SET (fillfactor = 100);
ALTER INDEX audit_events_pkey SET (fillfactor = 100);

-- A page is pruned as it is updated, so room for a few rows is enough. The count shares a word with the day.
ALTER TABLE recipients SET (fillfactor = 97), ALTER transfers TYPE integer;
