-- name: GetBankSettings :one
SELECT bank_code, time_zone, ((SELECT x.id FROM ledger_transactions x ORDER BY x.id LIMIT 1) IS NOT NULL OR first_attached_period() > 0)::boolean AS has_postings
FROM bank_settings WHERE only_row;

-- name: SetBankSettings :exec
UPDATE bank_settings SET bank_code = @bank_code, time_zone = @time_zone WHERE only_row;
