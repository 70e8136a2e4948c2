-- Books the LINES payments in the table paid, from account NUMBER to bank 088, as if each had been sent and confirmed.
INSERT INTO transfers (id, caller_id, source_account_id, transaction_id, amount, source_version, created_at, updated_at, idempotency_key, request_hash,
    destination_bank_code, destination_account_number, currency, memo, rail, status, network_reference, steps, network)
SELECT p.id, a.owner_id, a.id, p.id, amount, 1, at, at, n, sha256(''), '088', '1101230000', 'KRW', '', 'interbank', 'POSTED', reference,
       format('[{"to":"RECEIVED"},{"to":"VALIDATED"},{"to":"RESERVED"},{"to":"POSTED","at":%s}]', to_json(at))::json,
       format('{"attempts":[{"route":"primary","send_by":%s,"fate":"settled"}]}', to_json(at + interval '3 s'))::json
FROM paid p, accounts a WHERE a.number = 'NUMBER';
INSERT INTO ledger_transactions (id, transfer_id, effective_at, kind, currency) SELECT id, id, at, 'payment', 'KRW' FROM paid;

WITH sides AS (
    SELECT p.id, p.n, p.at, p.amount, a.id AS account, s.direction, a.last_sequence_no + n AS sequence_no, a.ledger_balance + s.sign * total AS balance_after
    FROM paid p, (VALUES ('NUMBER', -1, 'debit'), ('clearing-KRW', 1, 'credit')) AS s (number, sign, direction) JOIN accounts a USING (number)
), entered AS (
    INSERT INTO ledger_entries (account_id, transaction_id, sequence_no, amount, balance_after, posted_at, direction)
    SELECT account, id, sequence_no, amount, balance_after, at, direction FROM sides
)
UPDATE accounts a SET ledger_balance = s.balance_after, last_sequence_no = s.sequence_no FROM sides s WHERE s.account = a.id AND s.n = LINES;
