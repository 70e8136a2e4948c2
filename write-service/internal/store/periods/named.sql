-- The transfers of period $1 that the back office's rows name, which stay too. Such a row can come without any change to its transfer.
SELECT DISTINCT named.id
FROM (SELECT id FROM claims
      UNION ALL SELECT id FROM reviews
      UNION ALL SELECT transfer_id FROM open_items
      UNION ALL SELECT transfer_id FROM breaks
      UNION ALL SELECT transfer_id FROM approvals) AS named (id)
WHERE named.id BETWEEN (SELECT first_id FROM periods WHERE number = $1) AND (SELECT last_id FROM periods WHERE number = $1)
