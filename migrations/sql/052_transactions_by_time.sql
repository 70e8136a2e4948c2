-- +goose NO TRANSACTION
-- +goose Up

-- This is built while the bank serves. A build that is cut short leaves an index that cannot be used, so it is dropped first.
-- A commit's transactions share one key, which PostgreSQL stores once.
SET lock_timeout = 0;

DROP INDEX CONCURRENTLY IF EXISTS transactions_by_time;
CREATE INDEX CONCURRENTLY transactions_by_time ON ledger_transactions (effective_at, written_by);

RESET lock_timeout;

-- No entry was postdated before the ledger had ledger_clock, which came with script 25.
INSERT INTO postdated_entries (account_id, sequence_no, effective_at)
SELECT e.account_id, e.sequence_no, c.effective_at
FROM (SELECT DISTINCT effective_at, written_by FROM ledger_transactions
      WHERE effective_at >= (SELECT min(tstamp) FROM goose_db_version WHERE version_id = 25)::timestamptz - interval '1 day') c,
     LATERAL (SELECT * FROM ledger_entries WHERE written_by = c.written_by AND posted_at > c.effective_at OFFSET 0) e
WHERE (SELECT effective_at FROM ledger_transactions WHERE id = e.transaction_id) = c.effective_at
ON CONFLICT DO NOTHING;
