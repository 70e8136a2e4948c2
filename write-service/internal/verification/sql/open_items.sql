-- The receivable and suspense accounts whose balance is not what is outstanding of their items.
SELECT a.id, a.ledger_balance::text, coalesce(i.balance, 0)::text
FROM accounts a
LEFT JOIN (SELECT CASE kind WHEN 'advance' THEN 'receivable-' ELSE 'suspense-' END || currency AS number,
                  sum(CASE kind WHEN 'advance' THEN -outstanding ELSE outstanding END) AS balance
           FROM open_items WHERE outstanding > 0 GROUP BY 1) i ON i.number = a.number
WHERE a.number >= 'a' AND split_part(a.number, '-', 1) IN ('receivable', 'suspense') AND a.ledger_balance <> coalesce(i.balance, 0)
ORDER BY a.number
