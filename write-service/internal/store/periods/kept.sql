-- The transfers that stay when period $1 is detached: those that have changed since its files were written, and those that a row which stays names.
-- A few of the ids are another period's.
SELECT id FROM changed_transfers WHERE period = $1
UNION
SELECT named.id
FROM (SELECT transfer_id FROM ledger_transactions WHERE period > $1
      UNION ALL SELECT id FROM claims
      UNION ALL SELECT id FROM reviews
      UNION ALL SELECT transfer_id FROM open_items
      UNION ALL SELECT transfer_id FROM breaks
      UNION ALL SELECT transfer_id FROM approvals) AS named (id)
WHERE named.id BETWEEN (SELECT first_id FROM periods WHERE number = $1) AND (SELECT last_id FROM periods WHERE number = $1)
