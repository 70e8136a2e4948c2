-- name: SaveRecipientName :exec
INSERT INTO recipient_names AS n (customer_id, account, name) VALUES (@customer, @account, @name)
ON CONFLICT (customer_id, account) DO UPDATE SET name = excluded.name, ask_at = NULL WHERE n.name <> excluded.name;

-- name: NameRecipients :exec
-- Unlike SaveRecipientName, this cannot bring back a row that an erasure has removed.
UPDATE recipient_names n SET name = told.name, ask_at = NULL
FROM (SELECT unnest(@customers::uuid[]) AS customer_id, unnest(@accounts::text[]) AS account, unnest(@names::text[]) AS name) told
WHERE (n.customer_id, n.account) = (told.customer_id, told.account);

-- name: ClaimUnnamedRecipients :many
-- Takes the recipients whose turn it is, by putting them off, or by giving up on them after this try.
WITH due AS MATERIALIZED (
    SELECT r.customer_id, r.account FROM recipient_names r WHERE r.ask_at <= @now::timestamptz AND (SELECT mode = 'normal' FROM mode_in_force)
    ORDER BY r.ask_at LIMIT sqlc.arg(max_rows)::integer FOR NO KEY UPDATE SKIP LOCKED
)
UPDATE recipient_names n SET tries = n.tries + 1, ask_at = CASE WHEN n.tries + 1 < @max_tries::integer THEN (@now::timestamptz) + (@pause::interval) END
FROM due WHERE (n.customer_id, n.account) = (due.customer_id, due.account)
RETURNING n.customer_id, n.account;

-- name: ForgetRecipientNames :exec
DELETE FROM recipient_names WHERE customer_id = @customer;

-- name: ListRecentRecipients :many
-- The accounts of others that a customer has paid in their latest transfers, the one paid last first. A name at this bank is not yet masked.
SELECT r.bank_code, r.account_number, r.last_sent_at::timestamptz AS last_sent_at, r.last_transfer::uuid AS last_transfer,
       coalesce((SELECT c.name FROM accounts a JOIN customers c ON c.id = a.owner_id WHERE a.id = r.account_id),
                (SELECT n.name FROM recipient_names n WHERE n.customer_id = @customer AND n.account = r.bank_code || r.account_number), '')::text AS name
FROM (SELECT DISTINCT ON (t.destination_bank_code, t.destination_account_number)
             t.destination_bank_code AS bank_code, t.destination_account_number AS account_number, t.destination_account_id AS account_id,
             t.created_at AS last_sent_at, t.id AS last_transfer
      FROM (SELECT s.id, s.created_at, s.status, s.destination_bank_code, s.destination_account_number, s.destination_account_id
            FROM transfers s WHERE s.rail <> 'adjustment' AND s.caller_id = @customer
            ORDER BY s.created_at DESC, s.id DESC LIMIT sqlc.arg(examined)::integer) t
      WHERE t.status = 'POSTED'
      ORDER BY t.destination_bank_code, t.destination_account_number, t.created_at DESC, t.id DESC) r
WHERE (r.last_sent_at, r.last_transfer) < (@before_time::timestamptz, @before_transfer::uuid)
  AND (SELECT o.owner_id = @customer OR o.status = 'closed' FROM accounts o WHERE o.id = r.account_id) IS NOT TRUE
ORDER BY r.last_sent_at DESC, r.last_transfer DESC LIMIT sqlc.arg(max_rows)::integer;
