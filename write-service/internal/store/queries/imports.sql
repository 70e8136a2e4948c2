-- name: ListTakenNumbers :many
SELECT number FROM accounts WHERE number = ANY (@numbers::text[]);

-- name: ListTakenExternalIDs :many
SELECT id, external_id::text AS external_id FROM customers WHERE external_id = ANY (@external_ids::text[]);

-- name: ListPendingImportRequests :many
SELECT id FROM approvals WHERE status = 'pending' AND import_id = @import_id ORDER BY id LIMIT 10;

-- name: CountAccountsToImport :one
-- Counts the accounts that approved imports have not opened yet.
SELECT coalesce(sum((total ->> 'accounts')::bigint - (imported ->> 'accounts')::bigint), 0)::bigint AS remaining
FROM imports WHERE finished_at IS NULL AND stopped_at IS NULL AND approval_id IS NOT NULL;

-- name: SumOpenings :many
-- Adds up what opening transactions have taken from the migration accounts, by the import that each one's audit record names.
SELECT o.import::text AS import, o.currency::text AS currency, sum(o.amount)::bigint AS total, min(o.transaction_id::text)::uuid AS example
FROM (SELECT a.currency, e.amount, e.transaction_id,
             coalesce((SELECT r.details ->> 'import_id' FROM audit_events r WHERE r.object_id = e.transaction_id AND r.action = 'import.post' LIMIT 1), '') AS import
      FROM accounts a JOIN ledger_entries e ON e.account_id = a.id
      WHERE a.number >= 'migration-' AND a.number < 'migration.' AND e.direction = 'debit'
        AND (SELECT x.kind FROM ledger_transactions x WHERE x.id = e.transaction_id) = 'opening') o
GROUP BY 1, 2 ORDER BY 1, 2;
