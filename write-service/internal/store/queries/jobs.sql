-- name: GetJob :one
SELECT name, enabled, ((lease_until > now()) IS TRUE)::boolean AS running, due_at, last_success_at, failures, last_error,
       (once_after_fence IS NOT NULL)::boolean AS runs_once
FROM jobs WHERE name = @name;

-- name: ListJobs :many
SELECT name, enabled, ((lease_until > now()) IS TRUE)::boolean AS running, due_at, last_success_at, failures, last_error,
       (once_after_fence IS NOT NULL)::boolean AS runs_once
FROM jobs ORDER BY name;

-- name: SetJobEnabled :exec
UPDATE jobs SET enabled = @enabled, once_after_fence = NULL WHERE name = @name;

-- name: MakeJobDue :exec
UPDATE jobs SET due_at = now() WHERE name = @name;

-- name: RequestJobRun :exec
UPDATE jobs SET due_at = now(), once_after_fence = CASE WHEN NOT enabled THEN fence END WHERE name = @name;

-- name: ClaimJob :one
-- Takes a lease on a job that is due, or whose lease has run out, and returns the new fence.
-- The next run is scheduled at once, so that a request to run which comes meanwhile is kept.
-- A job that is put off for far longer than its lease or period was claimed by a clock that
-- was ahead, and counts as due. Unless modes is NULL, the bank must be in one of them.
UPDATE jobs
SET fence = fence + 1, lease_until = (@now::timestamptz) + (@lease::interval),
    due_at = date_bin(@period::interval, @now, 'epoch') + (@period)
WHERE name = (SELECT j.name FROM jobs j
              WHERE j.name = @name AND (j.enabled OR j.once_after_fence IS NOT NULL)
                AND (coalesce(j.lease_until, j.due_at) <= @now::timestamptz
                     OR coalesce(j.lease_until - (@lease::interval), j.due_at - (@period::interval)) > (@now) + interval '10 minutes')
              FOR NO KEY UPDATE SKIP LOCKED)
  AND (@modes::text[] IS NULL OR (SELECT mode FROM mode_in_force) = ANY (@modes))
RETURNING fence;

-- name: SetJobLease :execrows
UPDATE jobs SET lease_until = @lease_until WHERE name = @name AND fence = @fence;

-- name: FinishJob :one
-- Ends a run, which succeeded if last_error is empty. After a failure the job is due again
-- in a second, and then in twice as long each time, up to about four minutes.
-- A request to run once is spent only by a run that began after it and came to an end, so it outlives a crash.
UPDATE jobs
SET lease_until = NULL, last_error = @last_error, once_after_fence = CASE WHEN once_after_fence = fence THEN fence END,
    last_success_at = CASE WHEN @last_error = '' THEN @now::timestamptz ELSE last_success_at END,
    failures = CASE WHEN @last_error = '' THEN 0 ELSE failures + 1 END,
    due_at = CASE WHEN @last_error = '' THEN due_at
                  ELSE least(due_at, (@now) + interval '1 second' * (1 << least(failures, 8))) END
WHERE name = @name AND fence = @fence
RETURNING failures;
