-- Looks at the next 1,000 transfers after $1, and returns the last if they are that many. One that is
-- due more than $3 after both the time now, $2, and any time that it has to wait for, was
-- put off by a clock that was ahead. After $4 inquiries, one rightly waits until "not found" is final.
-- An action that comes early does no harm, since it is judged under locks.
WITH page AS (
    SELECT transfer_id, due_at FROM agenda WHERE transfer_id > $1 ORDER BY transfer_id LIMIT 1000
), astray AS (
    SELECT t.id, proper.at
    FROM page JOIN transfers t ON t.id = page.transfer_id,
        LATERAL (SELECT CASE WHEN t.status = 'RECEIVED' OR (t.network ->> 'inquiries')::integer >= $4 THEN t.next_action_at
                             ELSE least(t.next_action_at, greatest(CASE WHEN t.network IS NULL THEN t.execute_at END, $2::timestamptz)) END) proper (at)
    WHERE page.due_at > $2 + $3::interval AND page.due_at > proper.at + $3::interval
      AND t.next_action_at IS NOT NULL AND (SELECT mode = 'normal' FROM mode_in_force)
    FOR NO KEY UPDATE OF t SKIP LOCKED
), rescheduled AS (
    UPDATE transfers t SET next_action_at = astray.at FROM astray WHERE t.id = astray.id
), brought_back AS (
    UPDATE agenda a SET due_at = astray.at FROM astray WHERE a.transfer_id = astray.id
)
SELECT (SELECT transfer_id FROM page ORDER BY transfer_id OFFSET 999), (SELECT count(*) FROM astray)
