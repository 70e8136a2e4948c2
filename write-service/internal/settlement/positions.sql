-- Sums the entries of clearing account $1 after $2 and up to $3, for each institution.
SELECT coalesce(t.sender ->> 'bank_code', t.destination_bank_code),
       count(*) FILTER (WHERE e.direction = 'credit'), coalesce(sum(e.amount) FILTER (WHERE e.direction = 'credit'), 0)::bigint,
       count(*) FILTER (WHERE t.rail = 'incoming'), coalesce(sum(e.amount) FILTER (WHERE t.rail = 'incoming'), 0)::bigint,
       count(*) FILTER (WHERE x.kind = 'reversal' OR t.rail = 'part_return'),
       coalesce(sum(e.amount) FILTER (WHERE x.kind = 'reversal' OR t.rail = 'part_return'), 0)::bigint,
       NULL::uuid
FROM ledger_entries e
-- Outer joins hold the planner to this order, from the day's entries outwards by primary key.
LEFT JOIN ledger_transactions x ON x.id = e.transaction_id
LEFT JOIN transfers t ON t.id = x.transfer_id
WHERE e.account_id = $1 AND e.sequence_no > $2 AND e.sequence_no <= $3 AND x.kind IS DISTINCT FROM 'settlement'
GROUP BY 1
