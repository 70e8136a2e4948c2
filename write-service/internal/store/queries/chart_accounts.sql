-- name: AddChartAccount :execrows
-- Adds nothing if the id or the number is taken.
WITH opened AS (
    INSERT INTO accounts (id, number, type, currency, updated_at) VALUES (@account_id, @number, @type, @currency, @now)
    ON CONFLICT DO NOTHING RETURNING id
)
INSERT INTO chart_accounts (account_id, name) SELECT opened.id, @name::text FROM opened;

-- name: CountChartAccounts :one
SELECT count(*) FROM chart_accounts;

-- name: ListChartAccounts :many
-- Returns the bank's own accounts whose numbers come after one. A built-in account has no name, and an empty filter stands for any.
SELECT a.id, a.number, a.type, a.currency, a.ledger_balance, coalesce((SELECT c.name FROM chart_accounts c WHERE c.account_id = a.id), '')::text AS name
FROM accounts a
WHERE a.number > @after::text AND a.number >= 'a' AND a.owner_id IS NULL AND @currency::text IN ('', a.currency) AND @type::text IN ('', a.type)
  AND (@number_start::text = '' OR a.number = (@number_start::text) || a.currency)
ORDER BY a.number LIMIT sqlc.arg(max_rows)::integer;

-- name: GetChartAccount :one
SELECT a.id, a.number, a.type, a.currency, a.ledger_balance, coalesce((SELECT c.name FROM chart_accounts c WHERE c.account_id = a.id), '')::text AS name
FROM accounts a WHERE a.id = @account_id AND a.owner_id IS NULL;
