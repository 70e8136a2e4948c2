UPDATE devices d
SET revoked = u.revoked, revoked_sessions = u.revoked_sessions, version = u.version
FROM unnest($1::uuid[], $2::boolean[], $3::jsonb[], $4::bigint[]) AS u (id, revoked, revoked_sessions, version)
WHERE d.id = u.id
