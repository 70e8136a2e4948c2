-- Claims job $1 for a lease of $2, if it is due or its owner has gone quiet. The next
-- period, of $3, is set now, so that a request to run which comes meanwhile is kept.
-- Unless $4 is NULL, it lists the operating modes in which the job may start.
-- The time is $5. A job that is put off for far longer than that was claimed by a clock that was ahead.
UPDATE jobs SET fence = fence + 1, lease_until = $5::timestamptz + $2::interval, due_at = date_bin($3::interval, $5, 'epoch') + $3::interval
WHERE name = (SELECT name FROM jobs WHERE name = $1 AND enabled
                AND (coalesce(lease_until, due_at) <= $5 OR coalesce(lease_until - $2::interval, due_at - $3::interval) > $5 + interval '10 minutes')
              FOR NO KEY UPDATE SKIP LOCKED)
  AND ($4::text[] IS NULL OR (SELECT mode FROM mode_in_force) = ANY ($4))
RETURNING fence
