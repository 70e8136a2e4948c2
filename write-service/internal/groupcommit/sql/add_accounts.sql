WITH opened AS (
    SELECT * FROM unnest($1::uuid[], $2::uuid[], $3::text[], $4::text[], $5::timestamptz[])
        WITH ORDINALITY AS o (id, owner_id, number, currency, updated_at, position)
), added AS (
    INSERT INTO accounts (id, owner_id, number, currency, updated_at)
    SELECT id, owner_id, number, currency, updated_at FROM opened
)
UPDATE customers c SET account_ids = c.account_ids || o.ids
FROM (SELECT owner_id, array_agg(id ORDER BY position) AS ids FROM opened GROUP BY owner_id) o
WHERE c.id = o.owner_id
