-- The devices in $1 whose customers have no notification of them.
SELECT id, customer_id, created_at FROM devices
WHERE id = ANY ($1) AND NOT EXISTS (SELECT FROM notifications_of(id)) ORDER BY id DESC
