-- +goose NO TRANSACTION
-- +goose Up

-- Building an index concurrently stops no transfer, so it may wait for older transactions for as long as they take.
-- A build that was cut short leaves an index that cannot be used, which is why each is dropped first.
SET lock_timeout = 0;

DROP INDEX CONCURRENTLY IF EXISTS customers_by_external_id;
CREATE UNIQUE INDEX CONCURRENTLY customers_by_external_id ON customers (external_id) WHERE external_id IS NOT NULL;

-- The condition keeps the planner from using it for a look-up by id alone.
DROP INDEX CONCURRENTLY IF EXISTS customers_by_name;
CREATE INDEX CONCURRENTLY customers_by_name ON customers (name_key(name) COLLATE "C", id) WHERE name <> '';

RESET lock_timeout;
