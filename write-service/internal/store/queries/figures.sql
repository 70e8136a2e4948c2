-- name: ListClearingParts :many
-- Returns the entries of a range that SumClearingEntries adds up, with the figure of a position that each is in.
-- An empty bank code or figure stands for all of them.
SELECT p.sequence_no, p.posted_at, p.amount, p.transfer_id, p.rail::text AS rail, p.kind::text AS kind, p.bank_code::text AS bank_code, p.figure::text AS figure
FROM (SELECT e.sequence_no, e.posted_at, e.amount, x.transfer_id, t.rail, x.kind,
             coalesce(t.sender ->> 'bank_code', t.destination_bank_code) AS bank_code,
             CASE WHEN e.direction = 'credit' THEN 'sent' WHEN t.rail IN ('incoming', 'send_back') AND x.kind = 'payment' THEN 'received' ELSE 'returned' END AS figure
      FROM ledger_entries e
      LEFT JOIN ledger_transactions x ON x.period = e.period AND x.id = e.transaction_id
      LEFT JOIN transfers t ON t.id = x.transfer_id AND t.period BETWEEN first_period_with(x.transfer_id) AND x.period
      WHERE e.account_id = @account_id AND e.sequence_no > @after_sequence_no AND e.sequence_no <= @last_sequence_no AND x.kind IS DISTINCT FROM 'settlement'
      ORDER BY e.sequence_no OFFSET 0) p -- which keeps the planner to the range, however few of its entries are wanted
WHERE @bank_code::text IN ('', p.bank_code) AND @figure::text IN ('', p.figure)
ORDER BY p.sequence_no LIMIT sqlc.arg(max_rows)::integer;

-- name: ListAccountParts :many
-- Returns an account's entries up to a number, newest first. change is what an entry adds to the balance.
SELECT e.sequence_no, e.posted_at, (CASE e.direction WHEN 'credit' THEN e.amount ELSE -e.amount END)::bigint AS change,
       e.transaction_id, x.transfer_id, x.kind::text AS kind, coalesce((SELECT t.rail FROM transfers t WHERE t.id = x.transfer_id AND t.period BETWEEN first_period_with(x.transfer_id) AND x.period), '')::text AS rail
FROM ledger_entries e LEFT JOIN ledger_transactions x ON x.period = e.period AND x.id = e.transaction_id
WHERE e.account_id = @account_id AND e.sequence_no <= @through ORDER BY e.sequence_no DESC LIMIT sqlc.arg(max_rows)::integer;

-- name: GetOwnAccount :one
SELECT id FROM accounts WHERE number = @number::text AND owner_id IS NULL;

-- name: ListBalances :many
SELECT id, owner_id, currency, ledger_balance FROM accounts WHERE id < @before::uuid ORDER BY id DESC LIMIT sqlc.arg(max_rows)::integer;
