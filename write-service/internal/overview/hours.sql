-- The last 24 hours of the account numbered $1. Entries are numbered with no gap, so
-- two binary searches count an hour's, and the last one has its closing balance.
SELECT starts, ends_no - starts_no,
       coalesce((SELECT balance_after FROM ledger_entries WHERE account_id = h.id AND sequence_no = ends_no - 1), 0)
FROM (SELECT id, starts, first_entry_since(id, starts) AS starts_no, first_entry_since(id, starts + interval '1 hour') AS ends_no
      FROM accounts, generate_series(date_trunc('hour', now(), 'UTC') - interval '23 hours', now(), interval '1 hour') starts
      WHERE number = $1 OFFSET 0) h
ORDER BY starts
