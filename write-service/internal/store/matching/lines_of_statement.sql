-- Statement $1's lines after the one that $2 to $5 describe. All of them are in one of the two tables.
(SELECT reference, day, amount, currency, times, booked_at, entry_id, note, statement_id, file_row, 0, doubtful
 FROM uploaded_lines WHERE statement_id = $1 AND file_row >= $2 AND (file_row, reference, day, amount) > ($2, $3, $4, $5)
 ORDER BY file_row, reference, day, amount LIMIT $6)
UNION ALL
(SELECT reference, day, amount, currency, times, booked_at, entry_id, note, statement_id, file_row, coalesce(fetched_times, 0), doubtful
 FROM statement_lines WHERE statement_id = $1 AND file_row >= $2 AND (file_row, reference, day, amount) > ($2, $3, $4, $5)
 ORDER BY file_row, reference, day, amount LIMIT $6)
ORDER BY file_row, reference, day, amount LIMIT $6
