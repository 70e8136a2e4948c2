-- name: ListAccountHolders :many
-- An account that the bank has defined goes by its own name, and a built-in one has none.
SELECT a.id AS account, a.number,
       coalesce((SELECT c.name FROM customers c WHERE c.id = a.owner_id), (SELECT d.name FROM chart_accounts d WHERE d.account_id = a.id), '')::text AS name
FROM accounts a WHERE a.id = ANY (sqlc.slice(ids)) OR a.number = ANY (@numbers::text[]);

-- name: ListOwnAccounts :many
-- Returns the bank's own accounts. Only those have numbers that sort after the digits.
SELECT id, number FROM accounts WHERE number >= 'a' AND owner_id IS NULL;

-- name: ListAccountsWithLastEntry :many
-- An opening balance stands for the entries before its period.
SELECT a.id, a.last_sequence_no, a.ledger_balance,
       coalesce(e.sequence_no, o.sequence_no, 0)::bigint AS entry_sequence_no, coalesce(e.balance_after, o.balance, 0)::bigint AS entry_balance
FROM accounts a
-- As in ListEntriesBefore, the wider search runs only if the narrow one finds nothing.
LEFT JOIN LATERAL ((SELECT l.sequence_no, l.balance_after FROM ledger_entries l
                    WHERE l.period >= @period::integer AND l.account_id = a.id AND l.sequence_no >= a.last_sequence_no ORDER BY l.sequence_no DESC LIMIT 1)
                   UNION ALL
                   (SELECT s.sequence_no, s.balance_after FROM ledger_entries s
                    WHERE s.period >= @period::integer AND s.account_id = a.id ORDER BY s.sequence_no DESC LIMIT 1)
                   LIMIT 1) e ON true
LEFT JOIN LATERAL (SELECT b.sequence_no, b.balance FROM opening_balances b
                   WHERE e.sequence_no IS NULL AND b.period = @period::integer AND b.account_id = a.id LIMIT 1) o ON true
WHERE a.id = ANY (@ids::uuid[]) ORDER BY a.id;

-- name: ListAccountsWithWrongHolds :many
-- Returns some of the accounts that hold more or less than their open transfers and holds come to, and how
-- many of them there are. The sums are text, since forged ones may not fit an integer.
SELECT account, sum(held)::text AS held, sum(open)::text AS open, count(*) OVER () AS total
FROM (SELECT a.id AS account, a.reserved_amount AS held, 0 AS open FROM accounts a WHERE a.reserved_amount <> 0
      UNION ALL
      SELECT h.account_id, 0, h.amount - h.captured_amount FROM holds h WHERE h.status = 'open'
      UNION ALL
      SELECT b.source_account_id, 0, b.held_amount FROM batches b WHERE b.held_amount > 0
      UNION ALL
      SELECT t.source_account_id, 0, t.amount + coalesce(t.fee, 0) FROM transfers t WHERE t.status IN ('RESERVED', 'UNKNOWN')) AS both_sides
GROUP BY account HAVING sum(held) <> sum(open)
ORDER BY account LIMIT @most;

-- name: ListAccountsWithWrongOpenItems :many
-- Returns the receivable and suspense accounts whose balance is not what is outstanding of their items.
SELECT a.id, a.ledger_balance, coalesce(i.balance, 0)::text AS items
FROM accounts a
LEFT JOIN (SELECT CASE o.kind WHEN 'advance' THEN 'receivable-' ELSE 'suspense-' END || o.currency AS number,
                  sum(CASE o.kind WHEN 'suspense' THEN o.outstanding ELSE -o.outstanding END) AS balance
           FROM open_items o WHERE o.outstanding > 0 GROUP BY 1) i ON i.number = a.number
WHERE a.number >= 'a' AND split_part(a.number, '-', 1) IN ('receivable', 'suspense') AND a.ledger_balance <> coalesce(i.balance, 0)
ORDER BY a.number;

-- name: SumBalances :many
-- Returns the lines of the trial balance, by currency with the won first. In each, the customers' line has no
-- number and comes first, and the bank's own accounts follow by type. It reads every account.
SELECT l.currency, l.number::text AS number, l.type, l.accounts, l.debit, l.credit, l.held, l.last_entry,
       coalesce((SELECT c.name FROM accounts own JOIN chart_accounts c ON c.account_id = own.id WHERE own.number = l.number), '')::text AS name
FROM (SELECT a.currency, CASE WHEN a.owner_id IS NULL THEN a.number ELSE '' END AS number, a.type, count(*) AS accounts,
             sum(greatest(-a.ledger_balance, 0))::bigint AS debit, sum(greatest(a.ledger_balance, 0))::bigint AS credit, sum(a.reserved_amount)::bigint AS held,
             max(a.last_sequence_no)::bigint AS last_entry
      FROM accounts a GROUP BY 1, 2, 3) l
ORDER BY l.currency <> 'KRW', l.currency, l.number <> '', array_position(ARRAY['asset', 'liability', 'equity', 'income', 'expense'], l.type), l.number;

-- name: GetHolderName :one
-- Returns the name of the customer who holds an account that is not closed.
SELECT c.name FROM accounts a JOIN customers c ON c.id = a.owner_id WHERE a.number = @number::text AND a.status <> 'closed';

-- name: GetAccountOwner :one
SELECT owner_id FROM accounts WHERE id = @account;

-- name: GetAccountHolder :one
SELECT a.number, c.name FROM accounts a JOIN customers c ON c.id = a.owner_id WHERE a.id = @account;
