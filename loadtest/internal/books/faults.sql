WITH signed AS (
    SELECT *, CASE direction WHEN 'credit' THEN amount ELSE -amount END AS change FROM ledger_entries
)
SELECT format('the balances in %s sum to %s', currency, sum(ledger_balance))
FROM accounts GROUP BY currency HAVING sum(ledger_balance) <> 0
UNION ALL
SELECT format('transaction %s sums to %s', transaction_id, sum(change))
FROM signed GROUP BY transaction_id HAVING sum(change) <> 0
UNION ALL
SELECT format('account %s does not equal its entries', a.id)
FROM accounts a LEFT JOIN (SELECT account_id, sum(change), count(*) FROM signed GROUP BY account_id) e ON e.account_id = a.id
WHERE a.ledger_balance <> coalesce(e.sum, 0) OR a.last_sequence_no <> coalesce(e.count, 0)
UNION ALL
SELECT format('entry %s of account %s does not follow the one before', sequence_no, account_id)
FROM (SELECT *, sum(change) OVER history AS running, row_number() OVER history AS place, lag(posted_at) OVER history AS previous_at
      FROM signed WINDOW history AS (PARTITION BY account_id ORDER BY sequence_no)) e
WHERE running <> balance_after OR place <> sequence_no OR posted_at < previous_at
UNION ALL
SELECT format('account %s holds %s for open transfers of %s', a.id, a.reserved_amount, coalesce(t.sum, 0))
FROM accounts a LEFT JOIN (SELECT source_account_id, sum(amount) FROM transfers WHERE status IN ('RESERVED', 'UNKNOWN') GROUP BY 1) t
    ON t.source_account_id = a.id
WHERE a.reserved_amount <> coalesce(t.sum, 0)
UNION ALL
SELECT format('transfer %s is %s for %s, and moved %s', t.id, t.status, t.amount, coalesce(moved.sum, 0))
FROM transfers t LEFT JOIN (SELECT x.transfer_id, sum(e.amount) FROM ledger_transactions x
                            JOIN ledger_entries e ON e.transaction_id = x.id AND e.direction = 'debit' GROUP BY 1) moved ON moved.transfer_id = t.id
WHERE coalesce(moved.sum, 0) <> t.amount * CASE t.status WHEN 'POSTED' THEN 1 WHEN 'REVERSED' THEN 2 ELSE 0 END
UNION ALL
SELECT format('customer %s has used %s, and sent %s', c.id, c.used_amount, coalesce(t.sum, 0))
FROM customers c LEFT JOIN (SELECT caller_id, usage_day, sum(amount) FROM transfers WHERE status <> 'FAILED' GROUP BY 1, 2) t
    ON t.caller_id = c.id AND t.usage_day = c.usage_day
WHERE c.used_amount <> coalesce(t.sum, 0)
UNION ALL
SELECT format('transfer %s and the agenda disagree', coalesce(t.id, a.transfer_id))
FROM (SELECT id FROM transfers WHERE next_action_at IS NOT NULL) t FULL JOIN agenda a ON a.transfer_id = t.id
WHERE t.id IS NULL OR a.transfer_id IS NULL
UNION ALL
SELECT format('transfer %s has no audit record', id)
FROM transfers t WHERE NOT EXISTS (SELECT FROM audit_events WHERE object_id = t.id)
LIMIT 20
