-- name: BeginRelayRound :one
-- Lists the pending rows for a relay. It returns no row if it is another relay's turn, or if
-- nothing is pending and the next watermark is not due yet.
--
-- now() was fixed before this statement's snapshot was taken, so every event committed before it
-- is either listed here or already published. This is also a write, so its commit waits for a
-- synchronous standby, which by then has every row that was listed.
--
-- A ledger that was promoted or restored publishes nothing until it has a new epoch. A watermark
-- in the old one would vouch for balances that it may have lost.
UPDATE ledger_state
SET relay_id = @relay, heartbeat = now()
WHERE only_row AND NOT (SELECT recovered FROM mode_in_force) AND CASE
    WHEN relay_id = @relay THEN heartbeat NOT BETWEEN now() - (@idle_period::interval) AND now()
                                OR (SELECT min(id) FROM outbox_events) IS NOT NULL
    ELSE heartbeat NOT BETWEEN now() - (@turn_length::interval) AND now() + (@turn_length)
END
RETURNING now()::timestamptz AS started_at, epoch, partitions,
          ARRAY(SELECT id FROM outbox_events ORDER BY id LIMIT @max_rows)::bigint[] AS pending;

-- name: DeletePublishedPage :one
-- Adds a page to the chain and deletes its rows, unless another page has followed the previous one.
WITH linked AS (
    UPDATE outbox_chain c SET page = c.page + 1, id = @page_id::text WHERE c.only_row AND c.id = @previous_page_id::text RETURNING c.page
), deleted AS (
    DELETE FROM outbox_events e WHERE e.id = ANY (@row_ids::bigint[]) AND EXISTS (SELECT FROM linked)
)
SELECT EXISTS (SELECT FROM linked) AS linked;
