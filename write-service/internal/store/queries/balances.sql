-- name: GetPresentBalance :one
SELECT currency, ledger_balance, reserved_amount, now()::timestamptz AS as_of FROM accounts WHERE id = @account;

-- name: GetBalanceAt :one
SELECT b.balance::bigint FROM balance_at(@account::uuid, @instant::timestamptz) b (balance, through, postdated);

-- name: SumBalancesAt :many
-- Returns what the accounts that follow one add to each line of a past trial balance, and the last account that it
-- has looked at. An account counts if it had an entry by then. last_entry is -1 if later entries count too.
WITH page AS MATERIALIZED (SELECT a.id, a.owner_id, a.number, a.currency, a.type FROM accounts a WHERE a.id > @after::uuid ORDER BY a.id LIMIT sqlc.arg(max_rows)::integer)
SELECT l.currency, l.number::text AS number, l.type, l.accounts, l.debit, l.credit, l.last_entry,
       coalesce((SELECT c.name FROM accounts own JOIN chart_accounts c ON c.account_id = own.id WHERE own.number = l.number), '')::text AS name,
       (SELECT z.id FROM page z ORDER BY z.id DESC LIMIT 1)::uuid AS last_account
FROM (SELECT p.currency, CASE WHEN p.owner_id IS NULL THEN p.number ELSE '' END AS number, p.type,
             count(*) FILTER (WHERE b.through + b.postdated > 0) AS accounts,
             sum(greatest(-b.balance, 0))::bigint AS debit, sum(greatest(b.balance, 0))::bigint AS credit,
             max(CASE WHEN b.postdated = 0 THEN b.through ELSE -1 END)::bigint AS last_entry
      FROM page p, LATERAL (SELECT * FROM balance_at(p.id, @instant::timestamptz) f (balance, through, postdated) OFFSET 0) b
      GROUP BY 1, 2, 3) l;
