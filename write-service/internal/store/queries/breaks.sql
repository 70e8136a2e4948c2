-- name: GetBreak :one
SELECT * FROM breaks WHERE id = @break_id;

-- name: LockBreak :one
SELECT * FROM breaks WHERE id = @break_id FOR NO KEY UPDATE;

-- name: ListOpenBreaks :many
-- The urgent come first, then the largest, then the oldest. The page starts after the break that the parameters describe.
SELECT * FROM breaks
WHERE status = 'open'
  AND (NOT urgent, -amount, opened_at, id) > (NOT (@urgent::boolean), -(@amount::bigint), @opened_at::timestamptz, @after_id::uuid)
ORDER BY NOT urgent, -amount, opened_at, id LIMIT sqlc.arg(max_rows)::integer;

-- name: ListClosedBreaks :many
-- The first condition lets PostgreSQL use the partial index, whatever the status.
SELECT * FROM breaks WHERE status <> 'open' AND status = @status AND id < @before::uuid ORDER BY id DESC LIMIT sqlc.arg(max_rows)::integer;

-- name: ListBreaksOfTransfer :many
-- An empty status means any.
SELECT * FROM breaks WHERE transfer_id = @transfer_id AND (@status::text) IN (status, '') AND id < @before::uuid
ORDER BY opened_at DESC, id DESC LIMIT sqlc.arg(max_rows)::integer;

-- name: ListUnclearedBreaksUnder :many
-- A reference has one such break at most. LIMIT holds the planner to one index look-up for each.
SELECT b.* FROM unnest(@wanted::text[]) w (reference),
    LATERAL (SELECT * FROM breaks x WHERE x.route = @route AND x.reference = w.reference AND x.status <> 'cleared' LIMIT 1) b;

-- name: ListUnclearedBreakReferences :many
SELECT reference FROM breaks WHERE status <> 'cleared' AND reference > @after AND route = @route ORDER BY reference LIMIT sqlc.arg(max_rows)::integer;

-- name: ConfirmBreak :exec
UPDATE breaks SET status = 'confirmed', cause = @cause::text, note = nullif(@note::text, ''), confirmed_by = @confirmed_by, confirmed_at = now()
WHERE id = @break_id;

-- name: CountConfirmedCauses :many
-- It reads only the index of the breaks that people have confirmed.
SELECT suggested_cause, cause::text AS cause, count(*)::integer AS breaks FROM breaks WHERE cause IS NOT NULL GROUP BY suggested_cause, breaks.cause;

-- name: ListUnclearedBreaksOfStatement :many
SELECT reference FROM breaks WHERE status <> 'cleared' AND route = @route AND reference > @after AND statement_id = @statement_id
ORDER BY reference LIMIT sqlc.arg(max_rows)::integer;
