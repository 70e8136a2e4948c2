-- +goose NO TRANSACTION
-- +goose Up

-- These are built while the bank serves. A build that is cut short leaves an index that cannot be used, so each is dropped first.
SET lock_timeout = 0;

DROP INDEX CONCURRENTLY IF EXISTS approvals_by_account;
CREATE INDEX CONCURRENTLY approvals_by_account ON approvals (account_id) WHERE account_id IS NOT NULL;

DROP INDEX CONCURRENTLY IF EXISTS approvals_by_break;
CREATE INDEX CONCURRENTLY approvals_by_break ON approvals (break_id) WHERE break_id IS NOT NULL;

DROP INDEX CONCURRENTLY IF EXISTS approvals_by_customer;
CREATE INDEX CONCURRENTLY approvals_by_customer ON approvals ((access ->> 'customer_id')) WHERE access ->> 'customer_id' IS NOT NULL;

DROP INDEX CONCURRENTLY IF EXISTS request_keys_by_object;
CREATE INDEX CONCURRENTLY request_keys_by_object ON request_keys (object_id);

RESET lock_timeout;
