-- The time, and the latest $2 days before today in Seoul that route $1 has not given whole.
SELECT now(), ARRAY(
    SELECT day FROM (
        SELECT r.first_day + n AS day
        FROM generate_series(0, (now() AT TIME ZONE interval '+09:00')::date - r.first_day - 1) n
        WHERE NOT r.fetched @> ((r.first_day + n)::timestamp AT TIME ZONE interval '+09:00')
        ORDER BY 1 DESC LIMIT $2) missed
    ORDER BY day)
FROM statement_routes r WHERE r.route = $1
