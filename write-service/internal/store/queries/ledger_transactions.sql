-- name: ListTransactionsOfTransfer :many
-- A transaction's amount is the sum of its debits. ListEntriesOfTransfer says how they are found.
SELECT x.id, x.kind, x.effective_at,
       (SELECT coalesce(sum(e.amount), 0) FROM ledger_entries e
        WHERE e.period = x.period AND e.written_by = x.written_by AND e.transaction_id = x.id AND e.direction = 'debit')::bigint AS amount
FROM ledger_transactions x WHERE x.transfer_id = @transfer_id ORDER BY x.id;
