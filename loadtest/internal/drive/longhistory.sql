-- Books $3 payments to account $1, from the accounts $2 in turn. Their ids are in time order, as real ones are.
WITH payers AS MATERIALIZED (
    SELECT a.*, p.place - 1 AS place FROM unnest($2::uuid[]) WITH ORDINALITY p (id, place) JOIN accounts a USING (id)
), paid AS MATERIALIZED (
    SELECT n, 1 + n % 1000 AS amount, payer.id AS payer, payer.owner_id, shop.number,
           (time_part || '7000' || right(shop.id::text, 4) || lpad(to_hex(n), 12, '0'))::uuid AS id,
           (time_part || '7001' || right(shop.id::text, 4) || lpad(to_hex(n), 12, '0'))::uuid AS transaction_id
    FROM accounts shop, generate_series(shop.last_sequence_no + 1, shop.last_sequence_no + $3::bigint) n
         JOIN payers payer ON payer.place = n % cardinality($2::uuid[]),
         lpad(to_hex((extract(epoch FROM now()) * 1000)::bigint), 12, '0') AS time_part
    WHERE shop.id = $1
    ORDER BY n
), transfer AS (
    INSERT INTO transfers (id, caller_id, transaction_id, source_account_id, destination_account_id, amount, source_version, created_at,
        idempotency_key, request_hash, destination_bank_code, destination_account_number, currency, memo, rail, status)
    SELECT id, owner_id, transaction_id, payer, $1, amount, 1, now(), id, sha256(''), '097', number, 'KRW', '주문 ' || n || '번', 'internal', 'POSTED' FROM paid
), audited AS (
    INSERT INTO audit_records (object_id, id, occurred_at, actor_type, actor_token, action, object_type, decision, reason_code, correlation_id, details, integrity_hash)
    SELECT id, id, now(), 'customer', '', 'transfer.create', 'transfer', 'allowed', '', '', '{}', '' FROM paid
), transaction AS (
    INSERT INTO ledger_transactions (id, transfer_id, effective_at, kind, currency) SELECT transaction_id, id, now(), 'payment', 'KRW' FROM paid
), legs AS MATERIALIZED (
    SELECT a.id, transaction_id, change, a.last_sequence_no + row_number() OVER earlier AS sequence_no, a.ledger_balance + sum(change) OVER earlier AS balance
    FROM paid, LATERAL (VALUES (payer, -amount), ($1, amount)) leg (account_id, change) JOIN accounts a ON a.id = leg.account_id
    WINDOW earlier AS (PARTITION BY a.id ORDER BY n)
), entries AS (
    INSERT INTO ledger_entries (account_id, transaction_id, sequence_no, amount, balance_after, posted_at, direction)
    SELECT id, transaction_id, sequence_no, abs(change), balance, now(), CASE WHEN change < 0 THEN 'debit' ELSE 'credit' END FROM legs ORDER BY transaction_id
)
UPDATE accounts a SET last_sequence_no = l.sequence_no, ledger_balance = l.balance
FROM (SELECT DISTINCT ON (id) * FROM legs ORDER BY id, sequence_no DESC) l WHERE a.id = l.id
