-- Claims job $1 for a lease of $2, if it is due or its owner has gone quiet. The next
-- period, of $3, is set now, so that a request to run which comes meanwhile is kept.
-- Unless $4 is NULL, it lists the operating modes in which the job may start.
UPDATE jobs SET fence = fence + 1, lease_until = now() + $2::interval, due_at = date_bin($3::interval, now(), 'epoch') + $3::interval
WHERE name = (SELECT name FROM jobs WHERE name = $1 AND enabled AND coalesce(lease_until, due_at) <= now() FOR NO KEY UPDATE SKIP LOCKED)
  AND ($4::text[] IS NULL OR (SELECT mode FROM mode_in_force) = ANY ($4))
RETURNING fence
