-- name: GetBalanceAt :one
-- The balance comes with the cut-off of the same snapshot, which on a standby is as far as that has replayed.
SELECT b.balance::bigint AS balance, c.reached
FROM ledger_cutoff c, balance_at(@account::uuid, @instant::timestamptz) b (balance, through, postdated) WHERE c.only_row;

-- name: GetSpan :one
-- The numbers of a period's first entry and of the one after its last, with what a statement says of the account, all in one snapshot.
-- Go's zero time stands for no bound.
SELECT coalesce(first_entry_since(a.id, nullif(@since::timestamptz, '0001-01-01Z')), 1)::bigint AS first_no,
       coalesce(first_entry_since(a.id, nullif(@until::timestamptz, '0001-01-01Z')), a.last_sequence_no + 1)::bigint AS end_no,
       ledger_as_of()::timestamptz AS as_of, (SELECT c.reached FROM ledger_cutoff c WHERE c.only_row)::timestamptz AS cutoff,
       least(a.created_at, (SELECT e.posted_at FROM ledger_entries e WHERE e.period = (SELECT period_of_entry(a.id, 1)) AND e.account_id = a.id AND e.sequence_no = 1))::timestamptz AS opened_at,
       coalesce((SELECT h.name FROM customers h WHERE h.id = a.owner_id), '')::text AS holder, archived_entries(a.id)::bigint AS archived
FROM accounts a WHERE a.id = @account;

-- name: GetBalanceAfter :one
SELECT balance_after_entry(@account::uuid, @sequence_no::bigint)::bigint;

-- name: ListTransactionsAt :many
SELECT sequence_no, transaction_id FROM ledger_entries
WHERE account_id = @account AND sequence_no = ANY(@sequence_nos::bigint[]) ORDER BY sequence_no;
