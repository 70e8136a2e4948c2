-- name: ListEntriesOfTransfer :many
-- Returns every leg of a transfer's transactions, with each transaction's debits first.
-- No index leads from a transaction to its entries, but they were written by its commit.
-- OFFSET 0 keeps the planner to that look-up.
SELECT x.id AS transaction, x.kind, e.account_id AS account, e.direction, e.amount, e.balance_after, e.sequence_no, e.posted_at
FROM ledger_transactions x,
     LATERAL (SELECT * FROM ledger_entries l WHERE l.period = x.period AND l.written_by = x.written_by AND l.transaction_id = x.id OFFSET 0) e
WHERE x.transfer_id = @transfer_id
ORDER BY x.id, e.direction DESC, e.account_id, e.sequence_no;

-- name: ListEntriesAfter :many
-- Walks all entries, account by account. change is what an entry adds to its account's balance.
SELECT account_id AS account, sequence_no AS sequence,
       (CASE direction WHEN 'credit' THEN amount ELSE -amount END)::bigint AS change, balance_after::bigint
FROM ledger_entries WHERE (account_id, sequence_no) > (@account::uuid, @sequence::bigint)
ORDER BY account_id, sequence_no LIMIT @most;

-- name: ListEntriesBefore :many
-- Returns, in the order of some entries, the one before each in its account, or zeros. An opening balance stands for those before its period.
SELECT coalesce(e.sequence_no, o.sequence_no, 0)::bigint AS sequence, coalesce(e.balance_after, o.balance, 0)::bigint AS balance_after
FROM (SELECT unnest(@accounts::uuid[]) AS account, unnest(@sequences::bigint[]) AS sequence, generate_subscripts(@sequences::bigint[], 1) AS place) n
-- The search runs only if the look-up finds nothing. A plan that was made for a small table would sort all of an account's entries.
LEFT JOIN LATERAL (SELECT l.sequence_no, l.balance_after FROM ledger_entries l
                   WHERE l.period >= @period::integer AND l.account_id = n.account AND l.sequence_no = greatest(n.sequence, 1) - 1
                   UNION ALL
                   (SELECT s.sequence_no, s.balance_after FROM ledger_entries s
                    WHERE s.period >= @period::integer AND s.account_id = n.account AND s.sequence_no < n.sequence ORDER BY s.sequence_no DESC LIMIT 1)
                   LIMIT 1) e ON true
LEFT JOIN LATERAL (SELECT b.sequence_no, b.balance FROM opening_balances b
                   WHERE e.sequence_no IS NULL AND b.period = @period::integer AND b.account_id = n.account LIMIT 1) o ON true
ORDER BY n.place;

-- name: ListTransfersOfEntries :many
-- An account's entries before a number, newest first, each with the transfer that it belongs to.
SELECT e.sequence_no, e.posted_at, e.transaction_id, (SELECT x.transfer_id FROM ledger_transactions x WHERE x.period = e.period AND x.id = e.transaction_id)
FROM ledger_entries e WHERE e.account_id = @account AND e.sequence_no < @before ORDER BY e.sequence_no DESC LIMIT @max_rows;
