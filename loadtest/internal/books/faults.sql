WITH signed AS (
    SELECT *, CASE direction WHEN 'credit' THEN amount ELSE -amount END AS change FROM ledger_entries
), counted AS (
    SELECT coalesce(owner_id, caller_id) AS payer_id, destination_bank_code || destination_account_number AS account, delegation_id, usage_day, amount,
           usage_currency, caller_id, coalesce(fee, 0) AS fee, status <> 'RESERVED' OR network IS NOT NULL AS set_out
    FROM transfers WHERE status <> 'FAILED' AND usage_day IS NOT NULL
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
SELECT format('account %s holds %s for open transfers of %s and holds of %s', a.id, a.reserved_amount, coalesce(t.sum, 0), coalesce(h.sum, 0))
FROM accounts a LEFT JOIN (SELECT source_account_id, sum(amount) FROM (SELECT source_account_id, amount + coalesce(fee, 0) AS amount FROM transfers WHERE status IN ('RESERVED', 'UNKNOWN')
                                                                       UNION ALL SELECT source_account_id, held_amount FROM batches) held GROUP BY 1) t
    ON t.source_account_id = a.id
LEFT JOIN (SELECT account_id, sum(amount - captured_amount) FROM holds WHERE status = 'open' GROUP BY 1) h ON h.account_id = a.id
WHERE a.reserved_amount <> coalesce(h.sum, 0) + coalesce(t.sum, 0)
UNION ALL
SELECT format('hold %s has given up %s, and its captures took %s, the last at %s', coalesce(h.id, c.hold_id), h.captured_amount, c.taken, c.last_at)
FROM holds h FULL JOIN (SELECT l.hold_id, e.account_id, -sum(e.change) AS taken, max(l.posted_at) AS last_at
                        FROM voucher_legs l JOIN signed e USING (account_id, sequence_no) WHERE l.hold_id IS NOT NULL GROUP BY 1, 2) c
    ON c.hold_id = h.id AND c.account_id = h.account_id
WHERE h.id IS NULL OR h.captured_amount <> coalesce(c.taken, 0) OR c.last_at >= h.expires_at
UNION ALL
SELECT format('transfer %s is %s for %s, and moved %s', t.id, t.status, t.amount, coalesce(moved.sum, 0))
FROM transfers t LEFT JOIN (SELECT x.transfer_id, sum(e.amount) FROM ledger_transactions x
                            JOIN ledger_entries e ON e.transaction_id = x.id AND e.direction = 'debit'
                            WHERE x.kind NOT IN ('advance', 'repayment', 'recovery') GROUP BY 1) moved ON moved.transfer_id = t.id
WHERE coalesce(moved.sum, 0) <> (t.amount + coalesce(t.fee, 0)) * CASE t.status WHEN 'POSTED' THEN 1 WHEN 'REVERSED' THEN 2 ELSE 0 END
                               * CASE WHEN t.network -> 'original' ->> 'unclaimed' = 'true' THEN 2 ELSE 1 END -- it comes in and goes out
UNION ALL
SELECT format('the open items of %s come to %s, and it has %s', a.number, coalesce(i.sum, 0), a.ledger_balance)
FROM accounts a LEFT JOIN (SELECT CASE kind WHEN 'advance' THEN 'receivable-' ELSE 'suspense-' END || currency AS number,
                                  sum(CASE kind WHEN 'suspense' THEN outstanding ELSE -outstanding END) FROM open_items GROUP BY 1) i USING (number)
WHERE a.number IN ('receivable-' || a.currency, 'suspense-' || a.currency) AND a.ledger_balance <> coalesce(i.sum, 0)
UNION ALL
SELECT format('break %s has %s booked, and transfer %s brought %s into the settlement account', b.id, b.booked_amount, t.id, -t.change)
FROM (SELECT * FROM breaks WHERE booked_amount <> 0) b
FULL JOIN (SELECT t.id, e.change FROM transfers t
           LEFT JOIN (signed e JOIN accounts a ON a.id = e.account_id AND a.number LIKE 'settlement-%') ON e.transaction_id = t.transaction_id
           WHERE t.rail = 'booking') t ON t.id = b.booking_transfer_id
WHERE (b.booked_amount = -t.change) IS NOT TRUE
UNION ALL
SELECT format('transfer %s was lent %s, and its advance is %s', t.id, t.network ->> 'receivable', i.amount)
FROM transfers t LEFT JOIN open_items i ON i.id = t.id
WHERE (t.network ->> 'receivable')::bigint IS DISTINCT FROM i.amount
UNION ALL
SELECT format('customer %s has used %s, and sent %s', c.id, c.used_amount, coalesce(t.sum, 0))
FROM customers c LEFT JOIN (SELECT payer_id, usage_day, sum(amount) FROM counted WHERE usage_currency IS NULL GROUP BY 1, 2) t
    ON t.payer_id = c.id AND t.usage_day = c.usage_day
WHERE c.used_amount <> coalesce(t.sum, 0)
UNION ALL
SELECT format('customer %s has the wrong usage in %s', coalesce(c.id, t.payer_id), coalesce(c.currency, t.usage_currency))
FROM (SELECT id, key AS currency, (value #>> '{usage,day}')::date AS day, (value #>> '{usage,amount}')::bigint AS used
      FROM customers, jsonb_each(currencies) WHERE value ? 'usage') c
FULL JOIN (SELECT payer_id, usage_currency, usage_day, sum(amount) FROM counted WHERE usage_currency IS NOT NULL GROUP BY 1, 2, 3) t
    ON t.payer_id = c.id AND t.usage_currency = c.currency AND t.usage_day = c.day
WHERE c.used <> coalesce(t.sum, 0)
   OR c.id IS NULL AND (t.usage_day < (SELECT (currencies #>> ARRAY[t.usage_currency, 'usage', 'day'])::date FROM customers WHERE id = t.payer_id)) IS NOT TRUE
UNION ALL
SELECT format('customer %s has the wrong usage for a recipient', coalesce(r.customer_id, t.payer_id))
FROM recipients r FULL JOIN (SELECT payer_id, account, max(usage_day) AS last_day, sum(amount) FILTER (WHERE usage_day = last_day) AS used
                             FROM (SELECT *, max(usage_day) OVER (PARTITION BY payer_id, account) AS last_day FROM counted) c GROUP BY 1, 2) t
    ON t.payer_id = r.customer_id AND t.account = r.account
WHERE (r.used_amount = CASE WHEN t.last_day = r.usage_day THEN t.used ELSE 0 END) IS NOT TRUE
UNION ALL
SELECT format('customer %s has miscounted their transfers to a recipient', coalesce(r.customer_id, t.caller_id))
FROM recipients r FULL JOIN (SELECT caller_id, account, count(*) FROM counted WHERE set_out GROUP BY 1, 2) t
    ON t.caller_id = r.customer_id AND t.account = r.account
WHERE (r.transfers = coalesce(t.count, 0)) IS NOT TRUE
UNION ALL
SELECT format('delegation %s has used %s, and sent %s', d.id, d.used_amount, coalesce(t.sum, 0))
FROM delegations d LEFT JOIN (SELECT delegation_id, usage_day, sum(amount + fee) FROM counted GROUP BY 1, 2) t
    ON t.delegation_id = d.id AND t.usage_day = d.usage_day
WHERE d.revoked_at IS NULL AND d.used_amount <> coalesce(t.sum, 0)
UNION ALL
SELECT format('transfer %s and the review queue disagree', coalesce(t.id, r.id))
FROM (SELECT id FROM transfers WHERE status = 'RECEIVED') t
FULL JOIN (SELECT id FROM reviews WHERE status = 'pending' AND expires_at IS NOT NULL) r ON r.id = t.id
WHERE t.id IS NULL OR r.id IS NULL
UNION ALL
SELECT format('batch %s does not agree with its lines and their transfers', b.id)
FROM batches b
LEFT JOIN (SELECT batch_id, count(*) AS lines, sum(amount) AS total FROM batch_lines GROUP BY 1) l ON l.batch_id = b.id
LEFT JOIN (SELECT batch_id, count(*) AS started, sum(amount) AS amount, count(*) FILTER (WHERE status IN ('POSTED', 'REVERSED')) AS posted,
                  count(*) FILTER (WHERE status = 'FAILED') AS declined FROM transfers WHERE batch_id IS NOT NULL GROUP BY 1) t ON t.batch_id = b.id
WHERE (b.lines, b.total_amount, b.started, b.posted, b.declined) IS DISTINCT FROM (l.lines, l.total, coalesce(t.started, 0), coalesce(t.posted, 0), coalesce(t.declined, 0))
   OR b.stop_reason = '' AND b.held_amount <> b.total_amount - coalesce(t.amount, 0)
UNION ALL
SELECT format('fee income in %s is %s, and the fees of posted transfers are %s', currency, i.sum, coalesce(t.sum, 0))
FROM (SELECT currency, sum(ledger_balance) FROM accounts WHERE number LIKE 'fee\_income\_%' GROUP BY 1) i
LEFT JOIN (SELECT currency, sum(fee) FROM transfers WHERE status = 'POSTED' GROUP BY 1) t USING (currency)
WHERE i.sum <> coalesce(t.sum, 0)
UNION ALL
SELECT format('customer %s has used %s free transfers, and made %s', c.id, c.free_used, coalesce(t.count, 0))
FROM customers c LEFT JOIN (SELECT coalesce(owner_id, caller_id) AS payer_id, free_month, count(*) FROM transfers
                            WHERE free_month IS NOT NULL AND status NOT IN ('FAILED', 'REVERSED') GROUP BY 1, 2) t
    ON t.payer_id = c.id AND t.free_month = c.free_month
WHERE c.free_used <> coalesce(t.count, 0)
UNION ALL
SELECT format('transfer %s and the runs of its standing order disagree', coalesce(t.id, r.transfer_id))
FROM (SELECT id, standing_order_id FROM transfers WHERE standing_order_id IS NOT NULL) t
FULL JOIN (SELECT * FROM standing_runs WHERE transfer_id IS NOT NULL) r ON r.transfer_id = t.id
WHERE (t.standing_order_id = r.standing_order_id) IS NOT TRUE
UNION ALL
SELECT format('transfer %s and the agenda disagree', coalesce(t.id, a.transfer_id))
FROM (SELECT id FROM transfers WHERE next_action_at IS NOT NULL) t FULL JOIN agenda a ON a.transfer_id = t.id
WHERE t.id IS NULL OR a.transfer_id IS NULL
UNION ALL
SELECT format('transaction %s and its voucher disagree', coalesce(e.transaction_id, l.transaction_id))
FROM (SELECT e.* FROM ledger_entries e JOIN ledger_transactions x ON x.id = e.transaction_id WHERE x.transfer_id IS NULL AND x.kind <> 'opening') e
FULL JOIN voucher_legs l USING (account_id, sequence_no)
WHERE ((e.transaction_id, e.direction, e.amount) = (l.transaction_id, l.direction, l.amount)) IS NOT TRUE
UNION ALL
SELECT format('transaction %s has no audit record by a back end', id)
FROM vouchers v WHERE NOT EXISTS (SELECT FROM audit_events WHERE object_id = v.id AND decision = 'allowed' AND actor_type LIKE 'service:%')
UNION ALL
SELECT format('transfer %s has no audit record', id)
FROM transfers t WHERE NOT EXISTS (SELECT FROM audit_events WHERE object_id = t.id)
LIMIT 20
