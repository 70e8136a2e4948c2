-- The ledger transactions that the commits from $1 to before $2 wrote, or wrote entries of, as the
-- fields of Transaction. Only the entries of those commits are read. Any others are in another
-- page, where they fail the test that they were written by their transaction's commit.
SELECT g.id, x.id IS NOT NULL, x.transfer_id, coalesce(x.kind, ''), coalesce(x.currency, ''), x.reverses,
       g.accounts, g.directions, g.amounts, g.total::text,
       (g.first_commit = x.written_by AND g.last_commit = x.written_by) IS TRUE,
       (g.currency = x.currency AND g.one_currency) IS TRUE,
       -- An entry bears its transaction's time, unless the one before it was dated by a clock that was ahead.
       -- It is then listed as postdated, or past balances would miss it.
       CASE WHEN g.first_at = x.effective_at AND g.last_at = x.effective_at THEN true
            WHEN g.first_at >= x.effective_at THEN g.entries = (
                SELECT count(*) FROM ledger_entries e
                WHERE e.period = x.period AND e.written_by = x.written_by AND e.transaction_id = x.id
                  AND (e.posted_at = x.effective_at OR (SELECT p.effective_at FROM postdated_entries p
                                                        WHERE p.account_id = e.account_id AND p.sequence_no = e.sequence_no) = x.effective_at)
                  AND e.posted_at = greatest(x.effective_at, coalesce(
                      (SELECT posted_at FROM ledger_entries WHERE account_id = e.account_id AND sequence_no = e.sequence_no - 1 LIMIT 1),
                      (SELECT posted_at FROM opening_balances WHERE period = e.period AND account_id = e.account_id))))
            ELSE false END,
       t.id IS NOT NULL, {terms}
FROM (SELECT e.id, min(e.period) AS period, count(e.account_id) AS entries,
             coalesce(sum(CASE e.direction WHEN 'credit' THEN e.amount ELSE -e.amount END), 0) AS total,
             array_agg(e.account_id) FILTER (WHERE e.account_id IS NOT NULL) AS accounts,
             array_agg(e.direction) FILTER (WHERE e.account_id IS NOT NULL) AS directions,
             array_agg(e.amount) FILTER (WHERE e.account_id IS NOT NULL) AS amounts,
             min(e.written_by) AS first_commit, max(e.written_by) AS last_commit, min(e.posted_at) AS first_at, max(e.posted_at) AS last_at,
             min(a.currency) AS currency, min(a.currency) = max(a.currency) AND count(a.id) = count(e.account_id) AS one_currency
      FROM (SELECT transaction_id AS id, period, account_id, direction, amount, posted_at, written_by
            FROM ledger_entries WHERE written_by >= $1 AND written_by < $2
            UNION ALL -- so that a transaction with no entries is seen too
            SELECT id, period, NULL, NULL, NULL, NULL, NULL FROM ledger_transactions WHERE written_by >= $1 AND written_by < $2) e
      LEFT JOIN LATERAL (SELECT id, currency FROM accounts WHERE id = e.account_id LIMIT 1) a ON true
      GROUP BY e.id) g
-- Each LIMIT makes its join a look-up by key, whatever the tables' statistics say.
LEFT JOIN LATERAL (SELECT * FROM ledger_transactions WHERE period = g.period AND id = g.id LIMIT 1) x ON true
LEFT JOIN LATERAL (SELECT * FROM transfers WHERE period >= first_period_with(x.transfer_id) AND id = x.transfer_id LIMIT 1) t ON true
ORDER BY g.id
