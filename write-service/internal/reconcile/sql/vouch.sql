-- Notes that route $1's gateway has given every line of the periods from $2 to $3. Where that is
-- news, the postings are looked for again, in case only an upload had them. $4 is the route's grace.
UPDATE statement_routes r
SET vouched = vouched + given,
    swept = swept - (SELECT coalesce(range_agg(tstzrange(lower(news) - $4::interval, upper(news) + $4::interval)), '{}') FROM unnest(given - r.vouched) news)
FROM (SELECT coalesce(range_agg(tstzrange(f, t)), '{}') FROM unnest($2::timestamptz[], $3::timestamptz[]) p (f, t)) AS periods (given)
WHERE r.route = $1
