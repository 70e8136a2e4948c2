UPDATE approvals a
SET status = u.status, decided_by = u.decided_by, decided_at = u.decided_at, transfer_id = u.transfer_id, device_id = u.device_id
FROM unnest($1::uuid[], $2::text[], $3::uuid[], $4::timestamptz[], $5::uuid[], $6::uuid[])
    AS u (id, status, decided_by, decided_at, transfer_id, device_id)
WHERE a.id = u.id
