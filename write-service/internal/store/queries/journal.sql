-- name: ListTransactionsInPeriod :many
-- Returns the transactions of whole commits, by time: those that follow a commit, until there are at least so many.
-- Each OFFSET 0 and LIMIT keeps the planner to a range of an index.
SELECT x.id, x.written_by, x.effective_at, x.kind, x.currency, x.transfer_id, x.reverses
FROM (SELECT DISTINCT f.effective_at, f.written_by, f.period
      FROM (SELECT n.effective_at, n.written_by, n.period FROM ledger_transactions n
            WHERE (n.effective_at, n.written_by) > (@after_time::timestamptz, @after_commit::xid8) AND n.effective_at <= @through::timestamptz
            ORDER BY n.effective_at, n.written_by LIMIT sqlc.arg(least_rows)::integer) f) c,
     LATERAL (SELECT * FROM ledger_transactions t WHERE t.period = c.period AND t.effective_at = c.effective_at AND t.written_by = c.written_by OFFSET 0) x
ORDER BY x.effective_at, x.written_by, x.id;

-- name: ListTransactionsInFeed :many
-- Returns the transactions that follow one, by commit, among the commits below a horizon. The subquery
-- finds the last commit that the page can reach, so that no more than that is sorted.
SELECT x.id, x.written_by, x.effective_at, x.kind, x.currency, x.transfer_id, x.reverses
FROM ledger_transactions x
WHERE x.period >= (SELECT period_of_commit(@after_commit::xid8)) AND x.written_by >= @after_commit::xid8 AND (x.written_by > @after_commit OR x.id > @after_id::uuid)
  AND x.written_by <= (SELECT coalesce(max(f.written_by), @after_commit)
                       FROM (SELECT n.written_by FROM ledger_transactions n WHERE n.written_by > @after_commit AND n.written_by < @horizon::xid8
                             ORDER BY n.written_by LIMIT sqlc.arg(max_rows)::integer) f)
ORDER BY x.written_by, x.id LIMIT sqlc.arg(max_rows)::integer;

-- name: CountTransactionsInFeed :one
-- Counts the transactions from the start of one commit up to one of another, and says whether that one is there.
SELECT count(*) AS transactions, coalesce(bool_or(f.id = @through_id::uuid AND f.written_by = @through_commit::xid8), false)::boolean AS found
FROM (SELECT x.id, x.written_by FROM ledger_transactions x
      WHERE x.written_by >= @from_commit::xid8 AND x.written_by <= @through_commit AND (x.written_by < @through_commit OR x.id <= @through_id)
      LIMIT sqlc.arg(max_rows)::bigint) f;

-- name: GetFeedHorizon :one
-- Every commit below the horizon has ended, and none above newest has a transaction. There is no
-- row while the ledger is a restored one that has no epoch of its own yet.
SELECT s.epoch, h.ended AS horizon, coalesce((SELECT max(x.written_by) FROM ledger_transactions x), '0')::xid8 AS newest
FROM ledger_state s, commit_horizon h, mode_in_force m WHERE s.only_row AND NOT m.recovered;

-- name: ListEntriesOfCommits :many
-- Returns the entries that some commits wrote for a range of transactions, with the number of each account that is the bank's own.
SELECT e.transaction_id, e.account_id, e.sequence_no, e.direction, e.amount, e.balance_after,
       coalesce((SELECT a.number FROM accounts a WHERE a.id = e.account_id AND a.owner_id IS NULL), '')::text AS own_number
FROM ledger_entries e
WHERE e.period BETWEEN (SELECT first_period_with(@first_id::uuid)) AND (SELECT period_of_commit(@last_commit::xid8))
  AND e.written_by = ANY (CAST(sqlc.arg(commits)::text[] AS xid8[])) AND e.transaction_id BETWEEN @first_id::uuid AND @last_id::uuid
ORDER BY e.direction DESC, e.account_id, e.sequence_no;

-- name: ListWordsOfTransactions :many
SELECT v.id, v.description, coalesce((SELECT json_object_agg(m.key, m.value) FROM voucher_metadata m WHERE m.transaction_id = v.id), '{}')::json AS metadata
FROM vouchers v WHERE v.id = ANY (@ids::uuid[]);

-- name: ListWordsOfLegs :many
SELECT l.account_id, l.sequence_no, l.position, l.description FROM voucher_legs l WHERE l.transaction_id = ANY (@ids::uuid[]);
