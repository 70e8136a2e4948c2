-- Starts session $1 on device $2, until $3, unless its challenge was used or the
-- device has $4 sessions already. An expired row is kept for an hour, so that an
-- instance with a slow clock cannot accept its challenge again.
WITH forgotten AS (
    DELETE FROM sessions WHERE device_id = $2 AND expires_at < now() - interval '1 hour'
), live AS (
    SELECT count(*) < $4 AS has_room FROM sessions WHERE device_id = $2 AND expires_at > now()
), started AS (
    INSERT INTO sessions (id, device_id, expires_at)
    SELECT $1, $2, $3 FROM live WHERE has_room
    ON CONFLICT (id) DO NOTHING
    RETURNING id
)
SELECT has_room, EXISTS (SELECT FROM started) FROM live
