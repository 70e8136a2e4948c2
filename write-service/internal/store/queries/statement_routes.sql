-- name: AddStatementRoute :exec
-- Starts a route's record, if it has none. Fetching begins with the day of the clearing
-- account's first entry, and at most a month ago.
INSERT INTO statement_routes (route, first_day)
SELECT @route::text, greatest((@today::date) - 31, coalesce((
    SELECT (e.posted_at AT TIME ZONE bank_time_zone())::date FROM ledger_entries e
    WHERE e.account_id = (SELECT a.id FROM accounts a WHERE a.number = @clearing_number::text) AND e.sequence_no = 1), @today::date))
WHERE NOT EXISTS (SELECT FROM statement_routes r WHERE r.route = @route::text)
ON CONFLICT DO NOTHING;

-- name: ListDaysToFetch :many
-- Returns the bank's today, and the latest earlier days whose statements have not been fetched
-- whole, newest first. Each row also has the database's time.
SELECT (r.first_day + n)::date AS day, now()::timestamptz AS now
FROM statement_routes r, generate_series(0, (now() AT TIME ZONE bank_time_zone())::date - r.first_day - 1) n
WHERE r.route = @route AND NOT r.fetched @> ((r.first_day + n)::timestamp AT TIME ZONE bank_time_zone())
UNION ALL SELECT (now() AT TIME ZONE bank_time_zone())::date, now()
ORDER BY 1 DESC LIMIT sqlc.arg(max_rows)::integer;

-- name: ListCoveredPeriods :many
-- Returns the periods that all of a route's statements cover, and those that its fetched ones do, each in order.
-- A preview gives its file's periods as also_covered, in the text of a multirange.
SELECT lower(p)::timestamptz AS starts_at, upper(p)::timestamptz AS ends_at, false::boolean AS fetched
FROM unnest(coalesce((SELECT r.covered FROM statement_routes r WHERE r.route = @route), '{}') + (@also_covered::text)::tstzmultirange) p
UNION ALL
SELECT lower(p), upper(p), true FROM statement_routes r, unnest(r.vouched) p WHERE r.route = @route
ORDER BY 1;

-- name: ListUnsweptPeriods :many
-- Returns the periods whose postings should be on a route's statements and have not been looked
-- for there, each with the range of the clearing account's entries in it. A posting within
-- the grace of either end of what the statements cover is left out, as it may be on the next one. So is one that is archived.
SELECT lower(gap)::timestamptz AS starts_at, upper(gap)::timestamptz AS ends_at, a.id AS account_id,
       first_entry_since(a.id, lower(gap))::bigint AS first_entry, first_entry_since(a.id, upper(gap))::bigint AS next_entry
FROM accounts a LEFT JOIN statement_routes r ON r.route = @route,
    unnest((SELECT range_agg(tstzrange(lower(c) + (@grace::interval), upper(c) - (@grace::interval)))
            FROM unnest(coalesce(r.covered, '{}') + (@also_covered::text)::tstzmultirange) c
            WHERE upper(c) - lower(c) > 2 * (@grace::interval)) - coalesce(r.swept, '{}')
           - tstzmultirange(tstzrange('-infinity', coalesce(archived_until() + interval '1 microsecond', '-infinity')))) gap
WHERE a.number = @clearing_number::text;

-- name: AddCoveredPeriod :exec
-- Notes that every line of a period is stored.
UPDATE statement_routes SET covered = covered + tstzmultirange(tstzrange(@starts_at::timestamptz, @ends_at::timestamptz)) WHERE route = @route;

-- name: AddPeriodCoveredByFetch :exec
-- Notes that the network itself has given every line of a period. The postings of any part of it
-- that is new are looked for again, in case only an upload had their lines.
UPDATE statement_routes r
SET vouched = r.vouched + given.period,
    swept = r.swept - (SELECT coalesce(range_agg(tstzrange(lower(part) - (@grace::interval), upper(part) + (@grace::interval))), '{}')
                       FROM unnest(given.period - r.vouched) part)
FROM (SELECT tstzmultirange(tstzrange(@starts_at::timestamptz, @ends_at::timestamptz)) AS period) given
WHERE r.route = @route;

-- name: AddFetchedDay :exec
-- Notes that a day's statement was fetched after nothing more could be booked on that day.
UPDATE statement_routes SET fetched = fetched + tstzmultirange(tstzrange(@starts_at::timestamptz, @ends_at::timestamptz)) WHERE route = @route;

-- name: AddSweptPeriod :exec
-- Notes that a period's postings have been looked for in the statements.
UPDATE statement_routes SET swept = swept + tstzmultirange(tstzrange(@starts_at::timestamptz, @ends_at::timestamptz)) WHERE route = @route;

-- name: RemoveWithdrawnPeriods :exec
-- Takes back the periods that only a withdrawn statement covered. The postings of all its periods are to be looked for again.
UPDATE statement_routes r
SET covered = r.covered - (own.periods - others.periods), swept = r.swept - own.widened
FROM (SELECT coalesce(range_agg(tstzrange((p ->> 'from')::timestamptz, (p ->> 'to')::timestamptz)), '{}') AS periods,
             coalesce(range_agg(tstzrange((p ->> 'from')::timestamptz - (@grace::interval), (p ->> 'to')::timestamptz + (@grace::interval))), '{}') AS widened
      FROM statements s, json_array_elements(s.periods) p WHERE s.id = @statement_id) own,
     (SELECT coalesce(range_agg(tstzrange((p ->> 'from')::timestamptz, (p ->> 'to')::timestamptz)), '{}') AS periods
      FROM statements o, json_array_elements(o.periods) p WHERE o.route = @route AND o.withdrawn_at IS NULL AND o.finished_at IS NOT NULL) others
WHERE r.route = @route;
