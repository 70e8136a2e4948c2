-- +goose Up

-- Commits lock these first. Taken later, they would be waited for by a commit that has the table of transfers, which this script needs.
LOCK TABLE customers, accounts IN EXCLUSIVE MODE;

-- Each commit credits its fees to one of four accounts, so that commits do not queue for a single row.
INSERT INTO accounts (id, number, currency, type)
SELECT gen_random_uuid(), 'fee_income_' || stripe || '-' || currency, currency, 'income'
FROM accounts, generate_series(1, 4) stripe WHERE number >= 'funding-' AND number < 'funding.' AND owner_id IS NULL;

ALTER TABLE transfers
    ADD max_fee    bigint, -- the most that its sender agreed to; NULL is zero
    ADD fee        bigint, -- held or posted with the amount; NULL is zero
    ADD free_month date,   -- whose allowance of free transfers it has used
    ADD CONSTRAINT fee_was_agreed CHECK (fee IS NULL OR fee > 0 AND fee <= coalesce(max_fee, 0)) NOT VALID; -- no older row has one
GRANT UPDATE (fee, free_month) ON transfers TO wonjang_writer;

ALTER TABLE customers
    ADD free_month date,                          -- the first day of the month that free_used counts
    ADD free_used  integer NOT NULL DEFAULT 0;    -- transfers that would otherwise have had a fee
GRANT UPDATE (free_month, free_used) ON customers TO wonjang_writer;

ALTER TABLE batches
    ADD max_fee bigint NOT NULL DEFAULT 0; -- for each line
