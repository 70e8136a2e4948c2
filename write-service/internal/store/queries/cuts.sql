-- name: GetNextPeriodStart :one
-- Returns the first commit after another at which a period starts, or zero.
SELECT coalesce(min(first_commit), '0')::xid8 FROM periods WHERE first_commit > @after::xid8;

-- name: GetOldestAttachedPeriod :one
SELECT first_attached_period()::integer;

-- name: GetCutOfPeriod :one
SELECT statement, signature FROM cuts WHERE period = @period::integer;

-- name: ListCuts :many
-- There is one for each period but the first, so they are few.
SELECT c.period::integer AS period, c.checkpoint, coalesce((SELECT p.first_commit FROM periods p WHERE p.number = c.period), '0')::xid8 AS first_commit
FROM cuts c ORDER BY c.period;

-- name: GetNewestCut :one
-- Returns zeros if there is none.
SELECT coalesce(max(period), 0)::integer AS period, coalesce(max(checkpoint), 0)::bigint AS checkpoint FROM cuts;

-- name: GetPeriodWithoutCut :one
-- Returns the period that follows the newest cut's, if it has opened.
SELECT p.number::integer AS period, p.first_commit::xid8 AS first_commit, p.opened_at, u.progress, u.signature
FROM periods p, unfinished_cut u
WHERE p.number = (SELECT coalesce(max(c.period), 0) + 1 FROM cuts c) AND p.first_commit IS NOT NULL AND u.only_row;

-- name: SaveUnfinishedCut :execrows
-- It changes no row unless the progress is still that which was saved before, which a fail-over may have lost.
UPDATE unfinished_cut SET progress = @progress, signature = @signature WHERE only_row AND signature = @signature_before;

-- name: AddCut :exec
INSERT INTO cuts (period, checkpoint, statement, signature) VALUES (@period::integer, @checkpoint, @statement, @signature);

-- name: GetEndOfAccountPage :one
SELECT coalesce((SELECT a.id FROM accounts a WHERE a.id > @after::uuid ORDER BY a.id OFFSET sqlc.arg(max_rows)::integer - 1 LIMIT 1),
                'ffffffff-ffff-ffff-ffff-ffffffffffff')::uuid;

-- name: DeleteOpeningBalances :exec
DELETE FROM opening_balances WHERE period = @period::integer AND account_id > @after::uuid AND account_id <= @through::uuid;

-- name: AddOpeningBalances :many
-- Gives a range of accounts their last entry of the period before, or else their opening balance of that period. It returns
-- the balances of both periods, so that what is hashed is what was copied.
WITH before AS MATERIALIZED (
    SELECT o.account_id, o.sequence_no, o.balance, o.posted_at FROM opening_balances o
    WHERE o.period = (@period::integer) - 1 AND o.account_id > @after::uuid AND o.account_id <= @through::uuid
), added AS (
    INSERT INTO opening_balances (period, account_id, sequence_no, balance, posted_at)
    SELECT DISTINCT ON (l.account_id) @period::integer, l.account_id, l.sequence_no, l.balance, l.posted_at
    FROM (SELECT b.account_id, b.sequence_no, b.balance, b.posted_at FROM before b
          UNION ALL
          SELECT a.id, e.sequence_no, e.balance_after, e.posted_at
          FROM accounts a, LATERAL (SELECT n.sequence_no, n.balance_after, n.posted_at FROM ledger_entries n
                                    WHERE n.period = (@period::integer) - 1 AND n.account_id = a.id ORDER BY n.sequence_no DESC LIMIT 1) e
          WHERE a.id > @after::uuid AND a.id <= @through::uuid) l
    ORDER BY l.account_id, l.sequence_no DESC
    RETURNING account_id, sequence_no, balance, posted_at
)
SELECT true AS added, n.account_id, n.sequence_no, n.balance, n.posted_at FROM added n
UNION ALL
SELECT false, b.account_id, b.sequence_no, b.balance, b.posted_at FROM before b
ORDER BY 2;

-- name: ListOpeningBalances :many
SELECT account_id, sequence_no, balance, posted_at FROM opening_balances
WHERE period = @period::integer AND account_id >= @first::uuid ORDER BY account_id LIMIT sqlc.arg(max_rows)::integer;

-- name: ListAccountsWithWrongRange :many
-- Returns those of a range of accounts that have had an entry since a cut, and whose row of entry_ranges does not take up from it.
SELECT o.account_id FROM opening_balances o
WHERE o.period = @period::integer AND o.account_id BETWEEN @first::uuid AND @last::uuid
  AND (SELECT a.last_sequence_no FROM accounts a WHERE a.id = o.account_id) > o.sequence_no
  AND (SELECT (r.first_sequence_no - 1, r.opening_balance) = (o.sequence_no, o.balance) AND r.period >= o.period FROM entry_ranges r
       WHERE r.account_id = o.account_id AND r.first_sequence_no > o.sequence_no ORDER BY r.first_sequence_no LIMIT 1) IS NOT TRUE;

-- name: HasMoneyBefore :one
-- Reports whether the periods before one have an entry or a transaction.
SELECT (coalesce((SELECT min(e.written_by) FROM ledger_entries e WHERE e.period < @period::integer),
                 (SELECT min(x.written_by) FROM ledger_transactions x WHERE x.period < @period::integer)) IS NOT NULL)::boolean;

-- name: ListPeriodsWithStrayRows :many
-- Returns the periods whose partitions have a sealed row that one of their own commits did not write.
SELECT p.number::integer AS period FROM periods p LEFT JOIN periods later ON later.number = p.number + 1
WHERE (least((SELECT min(e.written_by) FROM ledger_entries e WHERE e.period = p.number),
             (SELECT min(x.written_by) FROM ledger_transactions x WHERE x.period = p.number),
             (SELECT min(a.written_by) FROM audit_records a WHERE a.period = p.number)) < coalesce(p.first_commit, '18446744073709551615')
       OR greatest((SELECT max(e.written_by) FROM ledger_entries e WHERE e.period = p.number),
                   (SELECT max(x.written_by) FROM ledger_transactions x WHERE x.period = p.number),
                   (SELECT max(a.written_by) FROM audit_records a WHERE a.period = p.number)) >= later.first_commit)
ORDER BY 1;
