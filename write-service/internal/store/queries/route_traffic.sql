-- name: GetRouteTraffic :one
-- Returns whether a route is known to have carried money, and the clearing account's entries
-- that have yet to be searched for some. The first search starts two days back.
SELECT a.id AS account_id, (t.first_day IS NOT NULL)::boolean AS found, a.last_sequence_no,
       coalesce(t.searched_through, first_entry_since(a.id, greatest(now() - interval '2 days', archived_until() + interval '1 microsecond')) - 1)::bigint AS searched_through
FROM accounts a LEFT JOIN route_traffic t ON t.route = @route WHERE a.number = @clearing_number::text;

-- name: SearchRouteTraffic :one
-- Notes the day of the first of a range of entries that a route carried, and reports whether there is one.
-- Only its audit record says which route a credit took.
INSERT INTO route_traffic AS r (route, searched_through, first_day)
SELECT @route::text, @through::bigint, (
    SELECT (e.posted_at AT TIME ZONE bank_time_zone())::date FROM ledger_entries e
    WHERE e.account_id = @account_id AND e.sequence_no > @after::bigint AND e.sequence_no <= @through::bigint
      AND (SELECT CASE t.rail WHEN 'incoming'
                  THEN (SELECT a.details ->> 'route' FROM audit_events a WHERE a.period = t.period AND a.object_id = t.id AND a.action = 'rail.credit' ORDER BY a.id LIMIT 1)
                  ELSE t.network -> 'attempts' -> -1 ->> 'route' END
           FROM ledger_transactions x JOIN transfers t ON t.id = x.transfer_id AND t.period BETWEEN first_period_with(x.transfer_id) AND x.period
           WHERE x.period = e.period AND x.id = e.transaction_id) = @route::text
    ORDER BY e.sequence_no LIMIT 1)
ON CONFLICT (route) DO UPDATE SET searched_through = excluded.searched_through, first_day = least(r.first_day, excluded.first_day)
RETURNING (first_day IS NOT NULL)::boolean AS found;

-- name: ListDaysWithoutStatement :many
-- Returns a route's days, from when it came into use and within a range, that have no statement, oldest first.
-- The gateway must have given a day whole, since it is asked from the day's first second on. An upload counts
-- for each day that its periods touch. If it has no period, as with a single line, it counts for its first line's day.
WITH uploads AS (
    SELECT s.id, s.periods FROM statements s
    WHERE s.route = @route::text AND s.uploaded_by IS NOT NULL AND s.withdrawn_at IS NULL AND s.finished_at IS NOT NULL
      AND s.received_at >= (@earliest::date)::timestamp AT TIME ZONE bank_time_zone()
), uploaded AS MATERIALIZED (
    SELECT (SELECT coalesce(range_agg(tstzrange((p ->> 'from')::timestamptz, (p ->> 'to')::timestamptz)), '{}')
            FROM uploads u, json_array_elements(u.periods) p) AS periods,
           ARRAY(SELECT coalesce((SELECT l.day FROM uploaded_lines l WHERE l.statement_id = u.id ORDER BY l.file_row LIMIT 1),
                                 (SELECT o.day FROM statement_lines o WHERE o.statement_id = u.id ORDER BY o.file_row LIMIT 1))
                 FROM uploads u WHERE json_array_length(u.periods) = 0) AS days
), used AS MATERIALIZED (
    SELECT least((SELECT t.first_day FROM route_traffic t WHERE t.route = @route::text),
                 (SELECT (min(f.received_at) AT TIME ZONE bank_time_zone())::date FROM statements f
                  WHERE f.route = @route::text AND f.withdrawn_at IS NULL)) AS since
), days AS (
    SELECT (@earliest::date) + n AS day, ((@earliest::date) + n)::timestamp AT TIME ZONE bank_time_zone() AS starts_at
    FROM generate_series(0, (@latest::date) - (@earliest::date)) n
)
SELECT d.day::date AS day FROM days d, used, uploaded
WHERE d.day >= used.since AND array_position(uploaded.days, d.day) IS NULL
  AND NOT uploaded.periods && tstzrange(d.starts_at, d.starts_at + interval '24 hours')
  AND NOT EXISTS (SELECT FROM statement_routes r
                  WHERE r.route = @route::text AND (r.fetched + r.vouched) @> tstzrange(d.starts_at, d.starts_at + interval '24 hours'))
ORDER BY 1;
