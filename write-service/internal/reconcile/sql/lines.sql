-- Route $1's lines under each of the references $2, up to that reference's limit in $3.
SELECT l.* FROM unnest($2::text[], $3::integer[]) AS w (wanted, most), LATERAL (
    SELECT reference, day, amount, currency, times, booked_at, entry_id, note, statement_id, file_row,
           coalesce(fetched_times, (SELECT CASE WHEN s.uploaded_by IS NULL THEN times END FROM statements s WHERE s.id = statement_id), 0),
           doubtful
    FROM statement_lines WHERE reference = wanted AND route = $1 ORDER BY day, amount LIMIT most) l
