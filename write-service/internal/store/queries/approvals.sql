-- name: HasApprovalWithKey :one
SELECT EXISTS (SELECT FROM approvals WHERE requested_by = @requested_by AND idempotency_key = @key);

-- name: HasPendingCredit :one
-- Whether a request that is pending would pay money to a customer.
SELECT EXISTS (SELECT FROM approvals WHERE status = 'pending' AND (direction = 'credit' OR kind = 'placement')
               AND account_id = ANY ((SELECT c.account_ids FROM customers c WHERE c.id = @payee)::uuid[]));

-- name: AddApproval :exec
-- It adds no row if the operator has used the key before.
INSERT INTO approvals (id, requested_by, idempotency_key, kind, transfer_id, outcome, account_id, direction, amount, currency,
                       reason, attempt, from_status, access, open_item_id, statement_id, break_id, book_to, bank_code, import_id)
VALUES (@id, @requested_by, @key, @kind, @transfer, nullif(@outcome::text, ''), @account, nullif(@direction::text, ''), @amount, @currency,
        @reason, @attempt, @from_status, @access, @open_item, @statement, @break_id, @book_to, @bank_code, @import_id)
ON CONFLICT (requested_by, idempotency_key) DO NOTHING;
