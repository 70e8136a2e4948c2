-- Each queue's size, whether counting stopped at $1 rows, and when its oldest item joined it.
WITH flagged AS (
    SELECT id, status, created_at FROM transfers WHERE attention IS NOT NULL ORDER BY id LIMIT $1
), due AS (
    -- Soonest first, since an UNKNOWN transfer is never far from its next inquiry.
    SELECT transfer_id AS id, created_at, (SELECT status FROM transfers WHERE id = transfer_id) FROM agenda ORDER BY due_at LIMIT $1
)
SELECT 'unknown', count(*), (SELECT count(*) FROM flagged) = $1 OR (SELECT count(*) FROM due) = $1, min(created_at)
FROM (SELECT id, created_at FROM flagged WHERE status = 'UNKNOWN' UNION SELECT id, created_at FROM due WHERE status = 'UNKNOWN') q
UNION ALL
SELECT 'attention', count(*), count(*) = $1, min(created_at) FROM flagged
UNION ALL
SELECT 'breaks', count(*), count(*) = $1, min(opened_at)
FROM (SELECT opened_at FROM breaks WHERE status = 'open' ORDER BY NOT urgent, -amount, opened_at, id LIMIT $1) q
UNION ALL
SELECT 'reviews', count(*), count(*) = $1, min(created_at)
FROM (SELECT created_at FROM reviews WHERE status = 'pending' ORDER BY id LIMIT $1) q
UNION ALL
SELECT 'claims', count(*), count(*) = $1, min(created_at)
FROM (SELECT created_at FROM claims WHERE status IN ('open', 'awaiting_verdict') LIMIT $1) q
UNION ALL
SELECT 'approvals', count(*), count(*) = $1, min(created_at)
FROM (SELECT created_at FROM approvals WHERE status = 'pending' ORDER BY id LIMIT $1) q
UNION ALL
SELECT 'open-items', count(*), count(*) = $1, min(created_at)
FROM (SELECT created_at FROM open_items WHERE outstanding > 0 ORDER BY id LIMIT $1) q
UNION ALL
SELECT 'notifications', count(*), count(*) = $1, min(changed_at)
FROM (SELECT changed_at FROM notification_queue WHERE due_at IS NULL ORDER BY transfer_id, kind LIMIT $1) q
