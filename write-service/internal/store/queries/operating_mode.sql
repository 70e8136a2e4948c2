-- name: GetModeInForce :one
SELECT m.*, o.set_by FROM mode_in_force m, operating_mode o WHERE o.only_row;

-- name: GetStoredMode :one
-- The mode that was last set, which is not in force if the ledger has been promoted, restored or copied since.
SELECT mode, transfers_per_second, inquiring, open, timeline FROM operating_mode WHERE only_row;

-- name: LockMode :exec
-- It also makes this database the home of a ledger that was copied into it.
SELECT settle_in();

-- name: SetMode :exec
-- Going back to verify also notes that the bank has been closed for every loss before the present epoch.
WITH known AS (
    UPDATE known_losses SET before_epoch = (SELECT s.epoch FROM ledger_state s WHERE s.only_row) WHERE only_row AND @mode::text = 'verify'
)
UPDATE operating_mode
SET since = CASE WHEN mode = @mode AND NOT @new_epoch::boolean THEN since ELSE now() END,
    mode = @mode, transfers_per_second = @transfers_per_second, inquiring = @inquiring, open = @open, reason = @reason, set_by = @set_by,
    timeline = server_timeline()
WHERE only_row;

-- name: SetModeTimeline :execrows
-- A timeline that the server is not on closes the bank. It changes no row if the timeline is set already.
UPDATE operating_mode SET timeline = @timeline, reason = @reason WHERE only_row AND timeline <> @timeline;

-- name: GetRecoveryFacts :one
-- Whether the last verification began since a time and found nothing, and the banks that are still
-- being asked about a transfer. A transfer that waits for an operator holds no bank up.
SELECT ((SELECT started_at >= @since::timestamptz AND finished_at IS NOT NULL AND json_array_length(findings) = 0
         FROM verifications ORDER BY id DESC LIMIT 1) IS TRUE)::boolean AS verified,
       ARRAY(SELECT DISTINCT a.bank_code FROM agenda a JOIN transfers t ON t.id = a.transfer_id
             WHERE t.status IN ('RESERVED', 'UNKNOWN') AND t.network IS NOT NULL AND t.attention IS NULL ORDER BY 1)::text[] AS unsettled;

-- name: GetPromotion :one
SELECT server_name()::text AS server, pg_postmaster_start_time()::timestamptz AS started_at,
       coalesce(server_timeline(), '')::text AS timeline, o.timeline AS last_timeline,
       s.heartbeat, s.primary_name, s.standby_names, c.vouched_at AS last_active
FROM operating_mode o, ledger_state s, ledger_clock c WHERE o.only_row AND s.only_row AND c.only_row;

-- name: TakeFromCap :one
-- Takes room for some transfers, or for as many as there is, and returns that number. Room comes back at the
-- cap's rate, up to a second's worth. Losing this commit would do no harm, so it waits for no disk or standby.
WITH refilled AS (
    SELECT least(@per_second::integer, c.room + (@per_second::integer) * greatest(0, extract(epoch FROM clock_timestamp() - c.counted_at))) AS room
    FROM mode_cap c WHERE c.only_row FOR NO KEY UPDATE
)
UPDATE mode_cap SET room = refilled.room - least(floor(refilled.room), @wanted::integer), counted_at = clock_timestamp()
FROM refilled WHERE only_row AND set_config('synchronous_commit', 'off', true) = 'off'
RETURNING least(floor(refilled.room), @wanted::integer)::integer;

-- name: NoteServers :exec
-- The heartbeat's trigger records this server as the primary, so the old one's claim ends before anything else can commit.
UPDATE ledger_state SET heartbeat = heartbeat WHERE only_row;
