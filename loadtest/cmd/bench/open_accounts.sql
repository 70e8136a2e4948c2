-- Opens empty accounts $1 to $2, each with a customer of its own. Their ids are in
-- time order and their numbers scattered, as real ones are; numberOf is the same formula.
WITH new AS MATERIALIZED (
    SELECT (time_part || '7000' || left(md5('customer' || n), 16))::uuid AS customer_id,
           (time_part || '7001' || left(md5('account' || n), 16))::uuid AS account_id,
           (9000000000000 + n * 2654435761 % 100000000000)::text AS number
    FROM generate_series($1::bigint, $2::bigint) n, lpad(to_hex(1700000000000 + n), 12, '0') AS time_part
), owners AS (
    INSERT INTO customers (id, per_transfer_limit, daily_limit, used_amount, version, created_at, usage_day, name, account_ids)
    SELECT customer_id, 0, 0, 0, 1, now(), now(), 'Sandbox Customer', ARRAY[account_id] FROM new
)
INSERT INTO accounts (id, owner_id, number) SELECT account_id, customer_id, number FROM new
