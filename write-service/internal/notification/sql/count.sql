SELECT (SELECT count(*) FROM (SELECT FROM notification_queue WHERE due_at IS NOT NULL ORDER BY due_at LIMIT $1) pending),
       (SELECT count(*) FROM (SELECT FROM notification_queue WHERE due_at IS NULL LIMIT $1) dead)
