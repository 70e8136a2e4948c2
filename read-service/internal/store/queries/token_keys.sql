-- name: ListTokenKeys :many
SELECT fingerprint FROM token_keys ORDER BY fingerprint;
