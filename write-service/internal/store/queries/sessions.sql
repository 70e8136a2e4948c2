-- name: StartSession :one
-- Starts a session, unless its challenge was used or the device has too many already. An expired
-- row is kept for an hour, so that an instance with a slow clock cannot accept its challenge again.
WITH forgotten AS (
    DELETE FROM sessions s WHERE s.device_id = @device AND s.expires_at < now() - interval '1 hour'
), live AS (
    SELECT count(*) < @max_sessions::integer AS has_room FROM sessions s WHERE s.device_id = @device AND s.expires_at > now()
), started AS (
    INSERT INTO sessions (id, device_id, expires_at)
    SELECT @session::uuid, @device, @expires_at::timestamptz FROM live WHERE has_room
    ON CONFLICT (id) DO NOTHING
    RETURNING id
)
SELECT has_room, EXISTS (SELECT FROM started) AS started FROM live;

-- name: DeleteExpiredSessions :execrows
-- Deletes those of the oldest sessions that expired before a time, and remembers the last of each device. Ids start with their time.
WITH deleted AS (
    DELETE FROM sessions WHERE id = ANY (ARRAY(
        SELECT o.id FROM (SELECT s.id, s.expires_at FROM sessions s ORDER BY s.id LIMIT sqlc.arg(max_rows)::integer) o
        WHERE o.expires_at < @before::timestamptz))
    RETURNING device_id, expires_at
)
INSERT INTO last_sessions (device_id, expires_at) SELECT device_id, max(expires_at) FROM deleted GROUP BY device_id
ON CONFLICT (device_id) DO UPDATE SET expires_at = greatest(last_sessions.expires_at, excluded.expires_at);
