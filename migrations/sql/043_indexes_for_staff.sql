-- +goose NO TRANSACTION
-- +goose Up

-- These are built while the bank serves. Such a build waits for older transactions, and holds nobody
-- up while it does. One that is cut short leaves an index that cannot be used, so each is dropped first.
SET lock_timeout = 0;

DROP INDEX CONCURRENTLY IF EXISTS refused_credits;
CREATE INDEX CONCURRENTLY refused_credits ON transfers (destination_account_number, created_at, id)
    WHERE status = 'FAILED' AND (rail = 'incoming' OR rail = 'internal'
        AND steps -> -1 ->> 'reason' IN ('recipient_not_found', 'account_inactive', 'currency_mismatch', 'balance_overflow'));

DROP INDEX CONCURRENTLY IF EXISTS corrections_by_transfer;
CREATE INDEX CONCURRENTLY corrections_by_transfer ON approvals (transfer_id) WHERE kind IN ('reversal', 'resolution');

DROP INDEX CONCURRENTLY IF EXISTS unpaid_claims;
CREATE INDEX CONCURRENTLY unpaid_claims ON claims (id) WHERE status = 'won' AND repayment = 'outstanding';

DROP INDEX CONCURRENTLY IF EXISTS statement_lines_in_order;
CREATE INDEX CONCURRENTLY statement_lines_in_order ON statement_lines (statement_id, file_row);

RESET lock_timeout;
