-- name: ListDueWatches :many
SELECT reference FROM statement_watches WHERE route = @route AND due_at <= now() LIMIT sqlc.arg(max_rows)::integer;
