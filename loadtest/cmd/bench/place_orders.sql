-- Places, after the first $2, $1 monthly standing orders that have just fallen due, from each customer in turn to another at random.
WITH holders AS MATERIALIZED (
    SELECT row_number() OVER (ORDER BY random()) - 1 AS place, a.id AS account, a.number, a.owner_id, d.id AS device
    FROM accounts a JOIN devices d ON d.customer_id = a.owner_id
), pairs AS MATERIALIZED (
    SELECT n, n % total AS payer, (n + 1 + floor(random() * (total - 1))::bigint) % total AS payee
    FROM (SELECT count(*) AS total FROM holders) counted, generate_series(1, $1::integer) n
)
INSERT INTO standing_orders (id, customer_id, source_account_id, device_id, amount, max_fee, version, created_at, starts_at, due_at, next_run_at, short,
                             idempotency_key, request_hash, destination_bank_code, destination_account_number, currency, memo, rail, rrule, status, reason)
SELECT (lpad(to_hex($2::bigint + n), 12, '0') || left(md5(n::text), 20))::uuid, payer.owner_id, payer.account, payer.device, 1000, 0, 1, now(), now(), now(), now(), false,
       md5(($2 + n)::text), sha256(n::text::bytea), '097', payee.number, 'KRW', '월세', 'internal', 'FREQ=MONTHLY', 'active', ''
FROM pairs JOIN holders payer ON payer.place = pairs.payer JOIN holders payee ON payee.place = pairs.payee ORDER BY n
