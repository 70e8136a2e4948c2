-- name: ListBookedBreaksUnder :many
-- Oldest first.
SELECT * FROM breaks WHERE booked_amount <> 0 AND route = @route AND reference = ANY (@wanted::text[]) ORDER BY id;

-- name: ListWronglyBookedBreaks :many
-- Returns the breaks that say they were booked, and whose transfer did not move that amount between those accounts.
SELECT b.id, b.booked_amount FROM breaks b
WHERE b.booked_amount <> 0 AND NOT EXISTS (
    SELECT FROM transfers t JOIN accounts payer ON payer.id = t.source_account_id
    WHERE t.id = b.booking_transfer_id AND t.rail = 'booking' AND t.status = 'POSTED' AND t.amount = abs(b.booked_amount)
      AND payer.number = CASE WHEN b.booked_amount > 0 THEN 'settlement' ELSE b.booked_to END || '-' || b.currency
      AND t.destination_account_number = CASE WHEN b.booked_amount > 0 THEN b.booked_to ELSE 'settlement' END || '-' || b.currency)
ORDER BY b.id LIMIT 1000;

-- name: ListReferencesBookedSince :many
SELECT DISTINCT b.reference FROM breaks b
WHERE b.booked_amount <> 0 AND b.route = @route AND b.cleared_at >= (SELECT s.received_at FROM statements s WHERE s.id = @statement_id);

-- name: ListBookingsWithoutBreak :many
-- Returns the transfers that have booked a break which does not name them, as a second booking of one break would be.
SELECT a.transfer_id, a.break_id FROM approvals a
WHERE a.status = 'approved' AND a.kind = 'booking'
  AND NOT EXISTS (SELECT FROM breaks b WHERE b.id = a.break_id AND b.booking_transfer_id = a.transfer_id)
ORDER BY a.id LIMIT 1000;
