-- Transfers that stay when period $1 is detached: those that have changed since its files were written, and those that a later transaction names.
-- A few of the ids are another period's.
SELECT id FROM changed_transfers WHERE period = $1
UNION
SELECT transfer_id FROM ledger_transactions
WHERE period > $1 AND transfer_id BETWEEN (SELECT first_id FROM periods WHERE number = $1) AND (SELECT last_id FROM periods WHERE number = $1)
