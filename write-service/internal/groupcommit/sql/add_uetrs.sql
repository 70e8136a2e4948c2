INSERT INTO credit_uetrs (uetr, transfer_id)
SELECT unnest($1::text[])::uuid, unnest($2::uuid[])
