-- Books ITEMS credits from other banks to account NUMBER, as if all had come DAYS days
-- ago. Credit n is for n won, from bank 088 if n is odd and from bank 020 if it is even.
CREATE TEMP TABLE credit ON COMMIT DROP AS
SELECT n, gen_random_uuid() AS transfer_id, gen_random_uuid() AS transaction_id, now() - interval 'DAYS days' AS at, n::bigint * (n + 1) / 2 AS total,
       (SELECT id FROM accounts WHERE number = 'clearing-KRW') AS clearing, (SELECT id FROM accounts WHERE number = 'NUMBER') AS account
FROM generate_series(1, ITEMS) AS n;

INSERT INTO transfers (id, caller_id, source_account_id, destination_account_id, transaction_id, amount, source_version, created_at, updated_at,
    idempotency_key, request_hash, destination_bank_code, destination_account_number, currency, memo, rail, status, steps, sender)
SELECT transfer_id, transfer_id, clearing, account, transaction_id, n, 1, at, at, n, '', '097', 'NUMBER', 'KRW', '', 'incoming', 'POSTED', '[{"to": "POSTED"}]',
       json_build_object('name', 'Sender', 'account_number', '1', 'bank_code', CASE n % 2 WHEN 1 THEN '088' ELSE '020' END)
FROM credit;
INSERT INTO audit_records (object_id, id, occurred_at, actor_type, actor_token, action, object_type, decision, reason_code, correlation_id, details, integrity_hash)
SELECT transfer_id, transfer_id, at, 'network', '', 'rail.credit', 'trf', 'allowed', '', '', 'null', '' FROM credit;
INSERT INTO ledger_transactions (id, transfer_id, effective_at, kind, currency) SELECT transaction_id, transfer_id, at, 'payment', 'KRW' FROM credit;

WITH sides AS (
    SELECT c.*, a.id, s.sign, s.direction, a.last_sequence_no + n AS sequence_no, a.ledger_balance + s.sign * total AS balance_after
    FROM credit c, LATERAL (VALUES (clearing, -1, 'debit'), (account, 1, 'credit')) AS s (id, sign, direction) JOIN accounts a ON a.id = s.id
), entered AS (
    INSERT INTO ledger_entries (account_id, transaction_id, sequence_no, amount, balance_after, posted_at, direction)
    SELECT id, transaction_id, sequence_no, n, balance_after, at, direction FROM sides
)
UPDATE accounts a SET ledger_balance = s.balance_after, last_sequence_no = s.sequence_no FROM sides s WHERE s.id = a.id AND s.n = ITEMS;
