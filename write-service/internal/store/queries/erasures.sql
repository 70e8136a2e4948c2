-- name: FindUnfinishedWork :one
-- One of each kind of work that keeps a customer from being closed or erased.
SELECT (SELECT t.id FROM transfers t
        WHERE (t.caller_id = c.id AND t.rail <> 'adjustment' OR t.owner_id = c.id)
          AND coalesce(t.next_action_at::text, t.attention) IS NOT NULL LIMIT 1) AS transfer_id,
       (SELECT m.id FROM claims m
        WHERE (m.claimant_id = c.id OR m.recipient_id = c.id)
          AND (m.status IN ('open', 'awaiting_verdict') OR m.status = 'won' AND m.repayment = 'outstanding'
               AND (SELECT p.status FROM transfers p WHERE p.id = m.id) <> 'REVERSED') LIMIT 1) AS claim_id,
       (SELECT i.id FROM open_items i WHERE i.customer_id = c.id AND i.outstanding > 0 LIMIT 1) AS open_item_id,
       (SELECT b.id FROM batches b WHERE (b.customer_id = c.id OR b.owner_id = c.id) AND b.held_amount > 0 LIMIT 1) AS batch_id
FROM (SELECT @customer::uuid AS id) c;

-- name: ListPendingErasures :many
SELECT customer_id FROM pending_erasures ORDER BY customer_id;

-- name: ListTransfersPostedTo :many
SELECT x.transfer_id FROM ledger_entries e JOIN ledger_transactions x ON x.period = e.period AND x.id = e.transaction_id
WHERE e.account_id = @account AND e.sequence_no > @after AND e.sequence_no <= @through AND x.transfer_id IS NOT NULL;

-- name: EraseFromTransfers :exec
SELECT erase_from_transfers(@customer::uuid, @transfers::uuid[]);

-- name: EraseFromCustomer :exec
SELECT erase_from_customer(@customer::uuid, @customer_text::text);

-- name: FinishErasure :execrows
WITH finished AS (
    DELETE FROM pending_erasures p WHERE p.customer_id = @customer RETURNING p.customer_id
), signed_in AS (
    DELETE FROM last_sessions WHERE device_id = ANY (ARRAY(SELECT d.id FROM devices d WHERE d.customer_id = (SELECT f.customer_id FROM finished f)))
)
UPDATE customers c SET name = '', external_id = NULL WHERE c.id = (SELECT f.customer_id FROM finished f);

-- name: ListLeavers :many
-- For each of some customers, whether they have anything that their closing or their erasure should have ended.
SELECT c.id,
       (c.closed_at IS NOT NULL AND (EXISTS (SELECT FROM accounts a WHERE a.id = ANY (c.account_ids) AND a.status <> 'closed')
                                     OR EXISTS (SELECT FROM devices d WHERE d.customer_id = c.id AND NOT d.revoked)))::boolean AS has_access,
       (c.erased_at IS NOT NULL AND NOT EXISTS (SELECT FROM pending_erasures p WHERE p.customer_id = c.id)
        AND (c.name <> '' OR c.external_id IS NOT NULL
             OR EXISTS (SELECT FROM devices d WHERE d.customer_id = c.id AND d.public_key <> '')
             OR EXISTS (SELECT FROM holds h WHERE h.account_id = ANY (c.account_ids) AND h.description <> '')
             OR EXISTS (SELECT FROM voucher_legs l WHERE l.account_id = ANY (c.account_ids) AND l.description <> '')
             OR EXISTS (SELECT FROM transfers t WHERE t.caller_id = c.id AND t.rail <> 'adjustment' AND t.memo <> '')))::boolean AS has_remains
FROM customers c WHERE c.id = ANY (@ids::uuid[]) ORDER BY c.id;
