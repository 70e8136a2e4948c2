-- name: GetStatement :one
SELECT * FROM statements WHERE id = @statement_id;

-- name: GetStatementByDigest :one
SELECT * FROM statements WHERE route = @route AND digest = @digest;

-- name: ListStatements :many
SELECT * FROM statements WHERE id < @before::uuid ORDER BY id DESC LIMIT sqlc.arg(max_rows)::integer;

-- name: BeginStatement :one
-- If the same file was begun before, this returns that statement. The update changes
-- nothing, and is there because DO NOTHING would return no row.
INSERT INTO statements AS s (id, route, digest, format, entries, periods, warnings, uploaded_by, reading)
VALUES (@statement_id, @route, @digest, @format, @entries, @periods, @warnings, @uploaded_by, @reading)
ON CONFLICT (route, digest) DO UPDATE SET matched = s.matched
RETURNING *;

-- name: FinishStatement :execrows
UPDATE statements SET finished_at = now(), matched = @matched WHERE id = @statement_id AND finished_at IS NULL;

-- name: CountStatementBreaks :exec
UPDATE statements SET breaks = breaks + (@opened::integer) WHERE id = @statement_id;

-- name: CountStatementRequest :exec
UPDATE statements SET requests = requests + 1 WHERE id = @statement_id;

-- name: HasUploadedReversal :one
-- Reports whether an operator uploaded the given statement, or any that shows money coming in under a reference.
SELECT EXISTS (
    SELECT FROM statements s WHERE s.uploaded_by = @uploaded_by AND s.id IN (
        SELECT l.statement_id FROM statement_lines l WHERE l.reference = @reference AND l.route = @route AND l.amount > 0
        UNION SELECT u.statement_id FROM uploaded_lines u WHERE u.reference = @reference AND u.route = @route AND u.amount > 0
        UNION SELECT @statement_id::uuid));

-- name: ListWithdrawnStatements :many
SELECT id FROM statements WHERE route = @route AND withdrawn_at IS NOT NULL;

-- name: ListWithdrawalsToCarryOut :many
-- Returns the statements that two operators have agreed to withdraw, and whose references have not all been compared again.
SELECT DISTINCT s.id FROM approvals a JOIN statements s ON s.id = a.statement_id
WHERE a.kind = 'withdrawal' AND a.status = 'approved' AND s.route = @route AND s.rejudged_at IS NULL;

-- name: WithdrawStatement :execrows
-- Changing the digest lets the same file be uploaded again.
UPDATE statements SET withdrawn_at = now(), digest = digest || uuid_send(id) WHERE id = @statement_id AND withdrawn_at IS NULL;

-- name: FinishWithdrawal :execrows
UPDATE statements SET rejudged_at = now() WHERE id = @statement_id AND rejudged_at IS NULL;

-- name: CountLinesInBreaks :many
-- Returns how many of each statement's lines are under a reference that has a break now, whichever file opened it.
SELECT l.statement_id::uuid AS statement_id, sum(l.times)::integer AS lines
FROM breaks b, LATERAL (
    SELECT u.statement_id, u.times FROM uploaded_lines u WHERE u.reference = b.reference AND u.route = b.route
    UNION ALL
    SELECT f.statement_id, f.times FROM statement_lines f WHERE f.reference = b.reference AND f.route = b.route) l
WHERE b.status <> 'cleared' AND b.route = ANY (@routes::text[]) AND l.statement_id = ANY (@statements::uuid[])
GROUP BY 1;

-- name: ListRequestsOfStatement :many
-- Returns the resolutions that a statement's lines asked for, and the requests to withdraw it, which come first.
SELECT id, kind, status, transfer_id FROM approvals WHERE statement_id = @statement_id
ORDER BY kind = 'withdrawal' DESC, id LIMIT sqlc.arg(max_rows)::integer;

-- name: ListPendingResolutionsOfStatement :many
SELECT id, transfer_id FROM approvals WHERE statement_id = @statement_id AND kind = 'resolution' AND status = 'pending' ORDER BY id;
