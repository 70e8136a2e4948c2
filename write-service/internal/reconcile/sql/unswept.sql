-- The times whose postings should be on route $1's statements, and have not been looked
-- for, with the clearing account $3's entries in them. Within $2 of the edge of what the
-- statements cover, a posting may be on the next one.
SELECT lower(gap), upper(gap), a.id, first_entry_since(a.id, lower(gap)), first_entry_since(a.id, upper(gap))
FROM statement_routes r, accounts a,
    unnest((SELECT range_agg(tstzrange(lower(c) + $2::interval, upper(c) - $2::interval))
            FROM unnest(r.covered) c WHERE upper(c) - lower(c) > 2 * $2::interval) - r.swept) gap
WHERE r.route = $1 AND a.number = $3
