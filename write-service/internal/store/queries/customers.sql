-- name: GetNameKey :one
SELECT name_key(@name::text)::text AS key;

-- name: ListCustomersByName :many
-- Returns the customers whose names' keys lie in a range, and whether each has an account that ends in some digits.
SELECT c.id, name_key(c.name)::text AS key,
       (@last_digits::text = '' OR EXISTS (
           SELECT FROM accounts a WHERE a.id = ANY (c.account_ids) AND right(a.number, 4) = @last_digits::text))::boolean AS has_digits
FROM customers c
WHERE c.name <> '' AND (name_key(c.name) COLLATE "C", c.id) > (@after_key::text, @after_id::uuid) AND name_key(c.name) COLLATE "C" <= @last_key::text
ORDER BY name_key(c.name) COLLATE "C", c.id LIMIT sqlc.arg(max_rows)::integer;

-- name: ListCustomersByExternalID :many
-- There is one at most.
SELECT id FROM customers WHERE external_id = @external_id::text;

-- name: ListNewestCustomers :many
SELECT id FROM customers WHERE id < @before::uuid ORDER BY id DESC LIMIT sqlc.arg(max_rows)::integer;
