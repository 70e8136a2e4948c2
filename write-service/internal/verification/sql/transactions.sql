-- The ledger transactions that commits $1 to before $2 wrote, or wrote entries of,
-- each with its entries and its transfer. Entries commit with their transaction.
SELECT g.id, x.id IS NOT NULL, x.transfer_id, coalesce(x.kind, ''), coalesce(x.currency, ''), x.reverses,
       g.entries, g.total::text, g.debited, g.credited, g.amount,
       (g.currency = x.currency AND g.one_currency) IS TRUE,
       -- An entry bears its transaction's time, unless the one before it was dated by a clock that was ahead.
       CASE WHEN g.first_at = x.effective_at AND g.last_at = x.effective_at THEN true
            WHEN g.first_at >= x.effective_at THEN g.entries = (
                SELECT count(*) FROM ledger_entries e
                WHERE e.written_by = x.written_by AND e.transaction_id = x.id
                  AND e.posted_at = greatest(x.effective_at, (SELECT posted_at FROM ledger_entries
                                                              WHERE account_id = e.account_id AND sequence_no = e.sequence_no - 1)))
            ELSE false END,
       t.id IS NOT NULL, {terms}
FROM (SELECT e.id, count(e.account_id) AS entries,
             coalesce(sum(CASE e.direction WHEN 'credit' THEN e.amount ELSE -e.amount END), 0) AS total,
             (array_agg(e.account_id) FILTER (WHERE e.direction = 'debit'))[1] AS debited,
             (array_agg(e.account_id) FILTER (WHERE e.direction = 'credit'))[1] AS credited,
             coalesce(max(e.amount), 0) AS amount, min(e.posted_at) AS first_at, max(e.posted_at) AS last_at,
             min(a.currency) AS currency, min(a.currency) = max(a.currency) AND count(a.id) = count(e.account_id) AS one_currency
      FROM (SELECT transaction_id AS id, account_id, direction, amount, posted_at FROM ledger_entries WHERE written_by >= $1 AND written_by < $2
            UNION ALL
            SELECT id, NULL, NULL, NULL, NULL FROM ledger_transactions WHERE written_by >= $1 AND written_by < $2) e
      LEFT JOIN LATERAL (SELECT id, currency FROM accounts WHERE id = e.account_id LIMIT 1) a ON true
      GROUP BY e.id) g
-- Each LIMIT makes its join a look-up by key, whatever the tables' statistics say.
LEFT JOIN LATERAL (SELECT * FROM ledger_transactions WHERE id = g.id LIMIT 1) x ON true
LEFT JOIN LATERAL (SELECT * FROM transfers WHERE id = x.transfer_id LIMIT 1) t ON true
ORDER BY g.id
