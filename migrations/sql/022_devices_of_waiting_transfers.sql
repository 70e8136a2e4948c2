-- +goose Up

-- The UUID in an id's text, such as ses_06dbm3v1e9vq3c2x7k0t5w8yhr: five bits for each character after the prefix.
-- +goose StatementBegin
CREATE FUNCTION pg_temp.uuid_in(id text) RETURNS uuid LANGUAGE sql STRICT AS $$
    SELECT string_agg(to_hex(substr(bits, 4 * n + 1, 4)::bit(4)::integer), '' ORDER BY n)::uuid
    FROM (SELECT string_agg((strpos('0123456789abcdefghjkmnpqrstvwxyz', substr(id, 4 + n, 1)) - 1)::bit(5)::text, '' ORDER BY n)
          FROM generate_series(1, 26) n) AS whole (bits),
         generate_series(0, 31) n
$$;
-- +goose StatementEnd

-- The audit trail names the session that sent each transfer, and the device that started each session.
UPDATE transfers t
SET device_id = (SELECT pg_temp.uuid_in(started.details ->> 'device_id')
                 FROM audit_events sent
                 JOIN audit_events started ON started.object_id = pg_temp.uuid_in(sent.details ->> 'session_id')
                 WHERE sent.object_id = t.id AND sent.action = 'transfer.send' AND started.action = 'session.start'
                 LIMIT 1)
WHERE t.id = ANY (ARRAY(SELECT transfer_id FROM agenda)) AND t.status IN ('RECEIVED', 'RESERVED') AND t.network IS NULL;
