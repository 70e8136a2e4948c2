-- Up to $2 accounts from $1 on, each with its last entry.
SELECT a.id, a.last_sequence_no, a.ledger_balance, coalesce(e.sequence_no, 0), coalesce(e.balance_after, 0)
FROM accounts a
LEFT JOIN LATERAL (SELECT sequence_no, balance_after FROM ledger_entries WHERE account_id = a.id ORDER BY sequence_no DESC LIMIT 1) e ON true
WHERE a.id >= $1 ORDER BY a.id LIMIT $2
