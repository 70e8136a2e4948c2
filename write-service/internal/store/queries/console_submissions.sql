-- name: ReserveSubmission :execrows
INSERT INTO console_submissions (session_id, id) VALUES (@session_id, @name) ON CONFLICT DO NOTHING;

-- name: ReleaseSubmission :exec
DELETE FROM console_submissions WHERE session_id = @session_id AND id = @name;

-- name: SetSubmissionReceipt :exec
UPDATE console_submissions SET receipt = @receipt WHERE session_id = @session_id AND id = @name;

-- name: GetSubmissionReceipt :one
SELECT receipt FROM console_submissions WHERE session_id = @session_id AND id = @name;
