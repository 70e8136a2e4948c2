-- Up to $1 accounts that hold more or less than their open transfers, and how many do.
SELECT account, sum(held)::text, sum(open)::text, count(*) OVER ()
FROM (SELECT id, reserved_amount, 0 FROM accounts WHERE reserved_amount <> 0
      UNION ALL
      SELECT source_account_id, 0, amount FROM transfers WHERE status IN ('RESERVED', 'UNKNOWN')) AS both_sides (account, held, open)
GROUP BY account HAVING sum(held) <> sum(open)
ORDER BY account LIMIT $1
