-- Gives each of the accounts numbered $1 a monthly standing order that has just fallen due, to any customer's
-- account at random. $2 orders have been placed before.
WITH holders AS MATERIALIZED (
    SELECT row_number() OVER (ORDER BY random()) AS place, count(*) OVER () AS total, id, number, owner_id FROM accounts WHERE owner_id IS NOT NULL
)
INSERT INTO standing_orders (id, customer_id, source_account_id, device_id, amount, max_fee, version, created_at, starts_at, due_at, next_run_at, short,
                             idempotency_key, request_hash, destination_bank_code, destination_account_number, currency, memo, rail, rrule, status, reason)
SELECT (lpad(to_hex(n), 12, '0') || left(md5(n::text), 20))::uuid, owner_id, account, owner_id, 100, 0, 1, now(), now(), now(), now(), false,
       md5(n::text), sha256(n::text::bytea), '097', payee_number, 'KRW', '월세', 'internal', 'FREQ=MONTHLY', 'active', ''
FROM (SELECT $2::bigint + row_number() OVER (ORDER BY payer.place) AS n, payer.owner_id, payer.id AS account, payee.number AS payee_number
      FROM unnest($1::text[]) AS wanted (number) JOIN holders payer USING (number)
      JOIN holders payee ON payee.place = (payer.place + payer.total / 2) % payer.total + 1) pairs
