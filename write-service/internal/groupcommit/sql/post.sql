-- One statement, so that the triggers at its end can hold entries and balances to each other.
WITH entered AS (
    INSERT INTO ledger_entries (account_id, sequence_no, transaction_id, direction, amount, balance_after, posted_at)
    SELECT unnest($1::uuid[]), unnest($2::bigint[]), unnest($3::uuid[]), unnest($4::text[]),
           unnest($5::bigint[]), unnest($6::bigint[]), unnest($7::timestamptz[])
)
UPDATE accounts a
SET ledger_balance = u.ledger_balance, reserved_amount = u.reserved_amount, version = u.version,
    last_sequence_no = u.last_sequence_no, status = u.status, updated_at = u.updated_at
FROM (SELECT unnest($8::uuid[]), unnest($9::bigint[]), unnest($10::bigint[]), unnest($11::bigint[]),
             unnest($12::bigint[]), unnest($13::text[]), unnest($14::timestamptz[]))
    AS u (id, ledger_balance, reserved_amount, version, last_sequence_no, status, updated_at)
WHERE a.id = u.id
