-- One statement, so that the triggers at its end can hold entries and balances to each other.
WITH entered AS (
    INSERT INTO ledger_entries (account_id, sequence_no, transaction_id, direction, amount, balance_after, posted_at)
    SELECT * FROM unnest($1::uuid[], $2::bigint[], $3::uuid[], $4::text[], $5::bigint[], $6::bigint[], $7::timestamptz[])
)
UPDATE accounts a
SET ledger_balance = u.ledger_balance, reserved_amount = u.reserved_amount, version = u.version,
    last_sequence_no = u.last_sequence_no, status = u.status, updated_at = u.updated_at
FROM unnest($8::uuid[], $9::bigint[], $10::bigint[], $11::bigint[], $12::bigint[], $13::text[], $14::timestamptz[])
    AS u (id, ledger_balance, reserved_amount, version, last_sequence_no, status, updated_at)
WHERE a.id = u.id
