-- Starts a round of relay $1, and returns no row if it is another relay's turn or
-- there is nothing to say yet.
--
-- now() was fixed before this statement's snapshot was taken, so every event
-- committed before it is either listed here or already published. This is also a
-- write, so its commit waits for a synchronous standby, which by then has every
-- row that was listed.
--
-- A ledger that was promoted or restored says nothing until it has a new epoch. A
-- watermark in the old one would vouch for balances that it may have lost.
UPDATE ledger_state
SET relay_id = $1, heartbeat = now()
WHERE only_row AND NOT (SELECT recovered FROM mode_in_force) AND CASE
    WHEN relay_id = $1 THEN heartbeat NOT BETWEEN now() - $2::interval AND now()
                            OR (SELECT min(id) FROM outbox_events) IS NOT NULL
    ELSE heartbeat NOT BETWEEN now() - $3::interval AND now() + $3::interval
END
RETURNING now(), epoch, partitions, ARRAY(SELECT id FROM outbox_events ORDER BY id LIMIT $4)
