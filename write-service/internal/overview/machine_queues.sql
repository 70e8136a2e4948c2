-- The queues that no person works, in the form of queues.sql.
SELECT 'outbox', count(*), count(*) = $1, min(created_at)
FROM (SELECT created_at FROM outbox_events ORDER BY id LIMIT $1) q
UNION ALL
SELECT 'agenda', count(*), count(*) = $1, min(due_at)
FROM (SELECT due_at FROM agenda WHERE due_at <= now() ORDER BY due_at LIMIT $1) q
UNION ALL
SELECT 'notifications_due', count(*), count(*) = $1, min(due_at)
FROM (SELECT due_at FROM notification_queue WHERE due_at <= now() ORDER BY due_at LIMIT $1) q
