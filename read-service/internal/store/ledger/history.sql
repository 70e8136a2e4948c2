-- Up to $5 entries of account $1, newest first: numbered below $2, at or after $3, and before $4.
SELECT e.sequence_no, coalesce(t.id, leg.id, x.id), x.id, x.kind, e.direction, e.amount, e.balance_after, coalesce(t.memo, ''), e.posted_at,
       coalesce(nullif(leg.description, ''), (SELECT v.description FROM vouchers v WHERE v.id = x.id AND x.transfer_id IS NULL), ''),
       coalesce(t.rail, ''), CASE $1 WHEN t.source_account_id THEN 'source' WHEN t.destination_account_id THEN 'destination' ELSE 'third party' END,
       coalesce(t.sender ->> 'bank_code', t.destination_bank_code, ''),
       coalesce(t.sender ->> 'account_number', other.number, t.destination_account_number, ''), coalesce(t.sender ->> 'name', holder.name, '')
FROM (SELECT * FROM ledger_entries
      WHERE account_id = $1
        AND sequence_no >= (SELECT coalesce(first_entry_since($1, $3), 1))
        AND sequence_no < (SELECT least($2::bigint, first_entry_since($1, $4)))
      ORDER BY sequence_no DESC LIMIT $5) e
-- Outer joins hold the planner to this order, from the page outwards by primary key.
LEFT JOIN ledger_transactions x ON x.id = e.transaction_id
LEFT JOIN transfers t ON t.id = x.transfer_id
LEFT JOIN LATERAL (SELECT l.id, l.description FROM voucher_legs l
                   WHERE x.transfer_id IS NULL AND (l.account_id, l.sequence_no) = (e.account_id, e.sequence_no) LIMIT 1) leg ON true
LEFT JOIN accounts other ON other.id = CASE t.source_account_id WHEN $1 THEN t.destination_account_id ELSE t.source_account_id END
LEFT JOIN customers holder ON holder.id = other.owner_id
ORDER BY e.sequence_no DESC
