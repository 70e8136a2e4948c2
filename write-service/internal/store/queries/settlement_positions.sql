-- name: SumClearingEntries :many
-- Adds up a range of the clearing account's entries, for each other institution. ListClearingParts divides them in the same way.
-- Money that no customer had is received at the moment when it is sent back.
SELECT coalesce(t.sender ->> 'bank_code', t.destination_bank_code)::text AS bank_code,
       count(*) FILTER (WHERE e.direction = 'credit') AS sent_count,
       coalesce(sum(e.amount) FILTER (WHERE e.direction = 'credit'), 0)::bigint AS sent,
       count(*) FILTER (WHERE e.direction = 'debit' AND t.rail IN ('incoming', 'send_back') AND x.kind = 'payment') AS received_count,
       coalesce(sum(e.amount) FILTER (WHERE e.direction = 'debit' AND t.rail IN ('incoming', 'send_back') AND x.kind = 'payment'), 0)::bigint AS received,
       count(*) FILTER (WHERE e.direction = 'debit' AND (t.rail NOT IN ('incoming', 'send_back') OR x.kind <> 'payment')) AS returned_count,
       coalesce(sum(e.amount) FILTER (WHERE e.direction = 'debit' AND (t.rail NOT IN ('incoming', 'send_back') OR x.kind <> 'payment')), 0)::bigint AS returned
FROM ledger_entries e
-- Outer joins hold the planner to this order, from the day's entries outwards by primary key.
LEFT JOIN ledger_transactions x ON x.period = e.period AND x.id = e.transaction_id
LEFT JOIN transfers t ON t.id = x.transfer_id AND t.period BETWEEN first_period_with(x.transfer_id) AND x.period
WHERE e.account_id = @account_id AND e.sequence_no > @after_sequence_no AND e.sequence_no <= @last_sequence_no AND x.kind IS DISTINCT FROM 'settlement'
GROUP BY 1;

-- name: AddSettlementPosition :exec
INSERT INTO settlement_positions (day, bank_code, sent_count, sent, received_count, received, returned_count, returned)
VALUES (@day, @bank_code, @sent_count, @sent, @received_count, @received, @returned_count, @returned);

-- name: ListSettlementPositions :many
SELECT bank_code, sent_count, sent, received_count, received, returned_count, returned, transfer_id
FROM settlement_positions WHERE day = @day ORDER BY bank_code;

-- name: SetSettlementTransfer :exec
UPDATE settlement_positions SET transfer_id = @transfer_id WHERE day = @day AND bank_code = @bank_code;
