-- Up to $5 entries of account $1, newest first: numbered from $6 and below $2, at or after $3 and before $4,
-- in the direction $7, and for an amount from $8 to $9.
SELECT e.sequence_no, coalesce(t.id, leg.id, x.id), x.id, x.kind, e.direction, e.amount, e.balance_after, coalesce(t.memo, ''), e.posted_at,
       coalesce(nullif(leg.description, ''), CASE WHEN x.transfer_id IS NULL THEN (SELECT v.description FROM vouchers v WHERE v.id = x.id) END, ''),
       coalesce(t.rail, ''), CASE $1 WHEN t.source_account_id THEN 'source' WHEN t.destination_account_id THEN 'destination' ELSE 'third party' END,
       coalesce(other.owner_id = (SELECT owner_id FROM accounts WHERE id = $1), false),
       coalesce(t.sender ->> 'bank_code', t.destination_bank_code, ''),
       coalesce(t.sender ->> 'account_number', other.number, t.destination_account_number, ''), coalesce(t.sender ->> 'name', holder.name, named.name, ''),
       other.id, coalesce(other.name, ''), named.ask_at IS NOT NULL,
       CASE WHEN x.kind = 'reversal' THEN true
            WHEN x.kind = 'posting' THEN (SELECT true FROM ledger_transactions r WHERE r.period >= x.period AND r.reverses = x.id) IS NOT NULL
            ELSE x.kind IN ('payment', 'adjustment', 'fee', 'fee_refund') AND t.status = 'REVERSED' END,
       -- A send-back has the key of the credit that it returns, and names it. A reference can have been used for several credits.
       CASE WHEN t.rail = 'incoming' THEN ARRAY(SELECT coalesce(b.network -> 'original' ->> 'credit', '') FROM transfers b
                                                WHERE b.period >= t.period AND b.idempotency_key = t.idempotency_key AND b.rail = 'send_back' AND b.status = 'POSTED') END,
       t.batch_id, t.standing_order_id
FROM (SELECT page.*
      FROM (SELECT greatest($6::bigint, first_entry_since($1, $3)) AS low, least($2::bigint, first_entry_since($1, $4)) AS high OFFSET 0) span,
           -- The account's periods are read in turn, newest first, until the page is full.
           LATERAL ((SELECT period FROM entry_ranges
                     WHERE account_id = $1 AND first_sequence_no < span.high AND period >= (SELECT period_of_entry($1, span.low))
                     ORDER BY first_sequence_no DESC)
                    UNION ALL SELECT 0::smallint) used,
           LATERAL (SELECT * FROM ledger_entries
                    WHERE period = used.period AND account_id = $1 AND sequence_no >= span.low AND sequence_no < span.high
                      AND $7::text IN ('', direction) AND amount >= coalesce($8::bigint, amount) AND amount <= coalesce($9::bigint, amount)
                    ORDER BY sequence_no DESC LIMIT $5) page
      LIMIT $5) e
-- Outer joins hold the planner to this order, from the page outwards by primary key.
LEFT JOIN ledger_transactions x ON x.period = e.period AND x.id = e.transaction_id
LEFT JOIN transfers t ON t.id = x.transfer_id AND t.period BETWEEN first_period_with(x.transfer_id) AND x.period
LEFT JOIN LATERAL (SELECT l.id, l.description FROM voucher_legs l
                   WHERE x.transfer_id IS NULL AND (l.account_id, l.sequence_no) = (e.account_id, e.sequence_no) LIMIT 1) leg ON true
LEFT JOIN LATERAL (SELECT n.name, n.ask_at FROM recipient_names n
                   WHERE t.rail = 'interbank' AND n.customer_id = t.caller_id
                     AND n.account = (t.destination_bank_code || t.destination_account_number) COLLATE "C" LIMIT 1) named ON true
LEFT JOIN accounts other ON other.id = CASE t.source_account_id WHEN $1 THEN t.destination_account_id ELSE t.source_account_id END
LEFT JOIN customers holder ON holder.id = other.owner_id
ORDER BY e.sequence_no DESC
