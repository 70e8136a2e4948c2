-- name: GetOpenDay :one
-- Returns what has been matched of a day, and how far the gateway's statements cover it from its start with no gap.
SELECT coalesce((SELECT d.digests FROM open_days d WHERE d.route = @route AND d.day = @day), '{}')::json AS digests,
       (SELECT least(upper(p), @ends_at::timestamptz) FROM statement_routes r, unnest(r.vouched) p
        WHERE r.route = @route AND p @> (@starts_at::timestamptz))::timestamptz AS covered_until;

-- name: SaveOpenDay :exec
INSERT INTO open_days (route, day, digests) VALUES (@route, @day, @digests)
ON CONFLICT (route, day) DO UPDATE SET digests = excluded.digests;

-- name: ForgetOpenDay :exec
DELETE FROM open_days WHERE route = @route AND day <= @day;
