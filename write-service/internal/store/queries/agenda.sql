-- name: ClaimDueTransfers :many
-- Takes the transfers that are due, except at busy banks, by putting them off for the length of
-- a lease. If the worker dies they fall due again. A claim only saves work, since what follows is
-- decided under locks.
-- During a recovery it takes only transfers to banks that have been reconnected, and from the
-- mode same_bank onwards those within our own.
WITH reconnected AS (
    SELECT CASE WHEN mode IN ('verify', 'read_only') THEN '{}' WHEN mode <> 'normal' THEN inquiring || open || (@own_bank::text) END AS banks
    FROM mode_in_force
)
UPDATE agenda SET due_at = (@now::timestamptz) + (@lease::interval)
WHERE transfer_id = ANY (ARRAY(
    SELECT due.transfer_id FROM agenda due
    -- Only the longest overdue are sorted, however many fall due together.
    WHERE due.transfer_id = ANY (ARRAY(SELECT a.transfer_id FROM agenda a
                                       WHERE a.due_at <= @now AND a.bank_code <> ALL (@busy_banks::text[])
                                         AND ((SELECT banks IS NULL FROM reconnected) OR a.bank_code = ANY ((SELECT banks FROM reconnected)::text[]))
                                       ORDER BY a.due_at LIMIT 1000))
      AND CASE WHEN due.due_at <= @now THEN true END -- CASE keeps the planner on the primary key, however few rows it believes there are
    ORDER BY date_trunc('minute', due.created_at), due.amount DESC -- the oldest first, and within a minute the largest
    LIMIT @max_rows FOR NO KEY UPDATE SKIP LOCKED))
RETURNING transfer_id;

-- name: RescheduleStrandedTransfers :one
-- Looks at the next 1,000 transfers, and returns the last of them if they are that many.
-- A transfer is stranded if it is due more than longest_wait after both the present and any time
-- that it has to wait for: a clock that was ahead put it off. One that has had all its inquiries
-- rightly waits until "not found" is final. An action that comes early does no harm, since it is
-- decided under locks.
WITH page AS (
    SELECT transfer_id, due_at FROM agenda WHERE transfer_id > @after::uuid ORDER BY transfer_id LIMIT 1000
), stranded AS (
    SELECT t.id, proper.at
    FROM page JOIN transfers t ON t.id = page.transfer_id,
        LATERAL (SELECT CASE WHEN t.status = 'RECEIVED' OR (t.network ->> 'inquiries')::integer >= @max_inquiries::integer THEN t.next_action_at
                             ELSE least(t.next_action_at, greatest(CASE WHEN t.network IS NULL THEN t.execute_at END, @now::timestamptz)) END AS at) proper
    WHERE page.due_at > (@now) + (@longest_wait::interval) AND page.due_at > proper.at + (@longest_wait)
      AND t.next_action_at IS NOT NULL AND (SELECT mode = 'normal' FROM mode_in_force)
    FOR NO KEY UPDATE OF t SKIP LOCKED
), in_transfers AS (
    UPDATE transfers t SET next_action_at = stranded.at FROM stranded WHERE t.id = stranded.id
), in_agenda AS (
    UPDATE agenda a SET due_at = stranded.at FROM stranded WHERE a.transfer_id = stranded.id
)
SELECT (SELECT transfer_id FROM page ORDER BY transfer_id OFFSET 999) AS last, (SELECT count(*) FROM stranded) AS rescheduled;
