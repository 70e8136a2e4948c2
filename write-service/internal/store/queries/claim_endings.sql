-- name: ListUnpaidClaims :many
-- A job marks a claim as repaid a moment after its money is back. The transfer's status covers that moment.
SELECT * FROM claims c
WHERE c.status = 'won' AND c.repayment = 'outstanding' AND (SELECT t.status FROM transfers t WHERE t.id = c.id) <> 'REVERSED' AND c.id < @before
ORDER BY c.id DESC LIMIT @max_rows;

-- name: CountUnpaidClaims :one
SELECT count(*) FROM (
    SELECT FROM claims c
    WHERE c.status = 'won' AND c.repayment = 'outstanding' AND (SELECT t.status FROM transfers t WHERE t.id = c.id) <> 'REVERSED'
    LIMIT @max_counted::integer) q;

-- name: ListOvertakenClaims :many
-- Of the claims in the operators' queue, those whose money is back, and those with no verdict whose
-- transfer can never be reversed. It reads only that queue.
SELECT c.id FROM claims c
WHERE (c.status IN ('open', 'awaiting_verdict') OR c.status = 'won' AND c.repayment = 'outstanding')
  AND (SELECT t.status = 'REVERSED' OR c.status <> 'won' AND t.rail = 'internal'
              AND EXISTS (SELECT FROM accounts a WHERE a.id IN (t.source_account_id, t.destination_account_id) AND a.status = 'closed')
       FROM transfers t WHERE t.id = c.id)
LIMIT @max_rows;
