-- Ends run $2 of job $1 at $4, with the error $3 or none. After a failure the job is due
-- again in a second, and then in twice as long each time, up to about four minutes.
UPDATE jobs
SET lease_until = NULL, last_error = $3,
    last_success_at = CASE WHEN $3 = '' THEN $4::timestamptz ELSE last_success_at END,
    failures = CASE WHEN $3 = '' THEN 0 ELSE failures + 1 END,
    due_at = CASE WHEN $3 = '' THEN due_at ELSE least(due_at, $4 + interval '1 second' * (1 << least(failures, 8))) END
WHERE name = $1 AND fence = $2
RETURNING failures
