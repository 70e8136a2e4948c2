UPDATE customers c SET currencies = u.currencies
FROM unnest($1::uuid[], $2::jsonb[]) AS u (id, currencies)
WHERE c.id = u.id
