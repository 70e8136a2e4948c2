-- Takes up to $2 transfers that are due, except at the banks in $1, by putting their
-- next action off by $3. If the taker dies they fall due again. A claim only saves
-- work: two inquiries about one transfer do no harm.
UPDATE transfers SET next_action_at = now() + $3::interval
WHERE id = ANY (ARRAY(
    SELECT id FROM transfers
    WHERE next_action_at <= now() AND destination_bank_code <> ALL ($1)
    ORDER BY date_bin('1 minute', created_at, timestamptz 'epoch'), amount DESC
    LIMIT $2 FOR NO KEY UPDATE SKIP LOCKED))
