WITH changed AS (
    SELECT * FROM unnest($1::uuid[], $2::timestamptz[], $3::timestamptz[], $4::bigint[], $5::text[])
        AS c (transfer_id, due_at, created_at, amount, bank_code)
), finished AS (
    DELETE FROM agenda WHERE transfer_id = ANY (ARRAY(SELECT transfer_id FROM changed WHERE due_at IS NULL))
)
INSERT INTO agenda (transfer_id, due_at, created_at, amount, bank_code)
SELECT * FROM changed WHERE due_at IS NOT NULL
ON CONFLICT (transfer_id) DO UPDATE SET due_at = excluded.due_at
