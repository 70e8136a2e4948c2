-- The entries of transfer $1 on the accounts $2. No index leads from a transaction to
-- its entries, but they were written by its commit.
SELECT x.id, x.kind, a.id, e.direction, e.amount, e.balance_after, e.sequence_no, e.posted_at
FROM ledger_transactions x, unnest($2::uuid[]) a (id),
    LATERAL (SELECT * FROM ledger_entries
             WHERE written_by = x.written_by AND transaction_id = x.id
             OFFSET 0) e -- which keeps the planner from reading an account's whole history
WHERE x.transfer_id = $1 AND e.account_id = a.id
ORDER BY x.id, e.direction DESC
