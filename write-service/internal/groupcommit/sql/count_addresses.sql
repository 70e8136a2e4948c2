-- Each row's drains_at is the time now, $4, plus what the batch adds. The order keeps two batches from deadlock.
INSERT INTO address_velocity AS v (address, rule, drains_at)
SELECT * FROM unnest($1::text[], $2::text[], $3::timestamptz[]) ORDER BY 1, 2
ON CONFLICT (address, rule) DO UPDATE SET drains_at = greatest(v.drains_at, $4) + (excluded.drains_at - $4)
