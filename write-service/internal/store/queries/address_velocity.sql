-- name: DeleteDrainedAddresses :execrows
-- It skips the rows that a transfer is counting in.
DELETE FROM address_velocity WHERE (address, rule) IN (
    SELECT v.address, v.rule FROM address_velocity v WHERE v.drains_at < @now LIMIT @max_rows FOR UPDATE SKIP LOCKED);
