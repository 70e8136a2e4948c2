-- The entries of transfer $1 on the accounts $2. No index leads from a transaction to
-- its entries, but they bear its time, and a binary search finds those of one commit.
SELECT x.id, x.kind, a.id, e.direction, e.amount, e.balance_after, e.sequence_no, e.posted_at
FROM ledger_transactions x, unnest($2::uuid[]) a (id),
    LATERAL (SELECT * FROM ledger_entries
             WHERE account_id = a.id AND transaction_id = x.id
               AND sequence_no >= (SELECT first_entry_since(a.id, x.effective_at))
               AND sequence_no < (SELECT first_entry_since(a.id, x.effective_at + interval '1 microsecond'))
             LIMIT 1) e
WHERE x.transfer_id = $1
ORDER BY x.id, e.direction DESC
