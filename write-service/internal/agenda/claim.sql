-- Takes up to $2 transfers that are due at $5, except at the banks in $1, by putting them
-- off by $3. If the taker dies they fall due again. A claim only saves work, since
-- what follows is judged under locks.
-- During a recovery it takes only reconnected banks', and from same_bank on those of our own, $4.
WITH reconnected AS (
    SELECT CASE WHEN mode IN ('verify', 'read_only') THEN '{}' WHEN mode <> 'normal' THEN inquiring || open || $4::text END AS banks FROM mode_in_force
), claimed AS (
    UPDATE agenda SET due_at = $5::timestamptz + $3::interval
    WHERE transfer_id = ANY (ARRAY(
        SELECT transfer_id FROM agenda
        -- Only the longest overdue are sorted, however many fall due together.
        WHERE transfer_id = ANY (ARRAY(SELECT transfer_id FROM agenda
                                       WHERE due_at <= $5 AND bank_code <> ALL ($1)
                                         AND ((SELECT banks IS NULL FROM reconnected) OR bank_code = ANY ((SELECT banks FROM reconnected)::text[]))
                                       ORDER BY due_at LIMIT 1000))
          AND due_at <= $5
        ORDER BY date_trunc('minute', created_at), amount DESC -- the oldest first, and within a minute the largest
        LIMIT $2 FOR NO KEY UPDATE SKIP LOCKED))
    RETURNING transfer_id
)
SELECT ARRAY(SELECT transfer_id FROM claimed)
