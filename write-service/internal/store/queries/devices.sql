-- name: GetDeviceKeys :one
SELECT d.public_key, x.step_up_key FROM devices d LEFT JOIN device_details x ON x.device_id = d.id WHERE d.id = @device;

-- name: GetDeviceForSignIn :one
SELECT d.customer_id, d.public_key, d.revoked, (SELECT risk_profile FROM customers c WHERE c.id = d.customer_id)
FROM devices d WHERE d.id = @device;

-- name: ListDevices :many
-- Of each customer, the newest devices whose ids are below one, or only the one that is named.
SELECT d.id, d.customer_id, d.public_key, d.enrolled_by, d.created_at, d.revoked,
       coalesce(x.label, '')::text AS label, x.step_up_key, x.revoked_at,
       coalesce((SELECT max(s.expires_at) FROM sessions s WHERE s.device_id = d.id),
                (SELECT l.expires_at FROM last_sessions l WHERE l.device_id = d.id))::timestamptz AS last_session_expires_at
FROM devices d LEFT JOIN device_details x ON x.device_id = d.id
WHERE d.id = ANY (ARRAY(
    SELECT newest.id FROM customers c, LATERAL (
        SELECT o.id FROM devices o WHERE o.customer_id = c.id AND o.id < @before::uuid AND o.id = coalesce(sqlc.narg(named), o.id)
        ORDER BY o.id DESC LIMIT @max_rows::integer
    ) newest WHERE c.id = ANY (sqlc.slice(customers))))
ORDER BY d.id DESC;

-- name: ListLostWith :many
-- If a device was revoked as lost and not as replaced: that device, and those that the same commit revoked.
SELECT d.device_id FROM device_details named JOIN device_details d ON d.customer_id = named.customer_id AND d.revoked_at = named.revoked_at
WHERE named.device_id = @device
  AND EXISTS (SELECT FROM audit_events e WHERE e.object_id = d.device_id AND e.action = 'device.revoke' AND e.decision = 'allowed');
