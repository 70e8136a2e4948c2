-- In one order, so that two who add the same notifications cannot deadlock.
INSERT INTO notification_queue (transfer_id, kind, body, due_at, changed_at)
SELECT *, $4::timestamptz, $4 FROM unnest($1::uuid[], $2::text[], $3::bytea[]) ORDER BY 1, 2
ON CONFLICT DO NOTHING
