-- name: GetBalanceAt :one
-- The balance comes with the cut-off of the same snapshot, which on a standby is as far as that has replayed.
SELECT b.balance::bigint AS balance, c.reached
FROM ledger_cutoff c, balance_at(@account::uuid, @instant::timestamptz) b (balance, through, postdated) WHERE c.only_row;
