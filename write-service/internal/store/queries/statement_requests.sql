-- name: ListStatementRequests :many
-- Returns the latest resolution that uploaded lines led to, for each of some references.
SELECT r.reference, a.id AS approval_id, a.status::text AS status
FROM statement_requests r JOIN approvals a ON a.id = r.approval_id WHERE r.reference = ANY (@wanted::text[]);

-- name: SetStatementRequest :exec
INSERT INTO statement_requests (approval_id, reference) VALUES (@approval_id, @reference)
ON CONFLICT (reference) DO UPDATE SET approval_id = excluded.approval_id;
