package verification

import (
	"context"

	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

// checkBookings checks that breaks and their bookings name each other. A break that
// falsely said it was booked would hide a difference from the network's statements.
func (v Verifier) checkBookings(ctx context.Context, _ *struct{}, r *Report) (more bool, err error) {
	wrong, err := queries.On(v.Pool).ListWronglyBookedBreaks(ctx)
	if err != nil {
		return false, err
	}
	for _, b := range wrong {
		r.find(Postings, b.ID, "it says that %d was booked, and no transfer has booked that", b.BookedAmount)
	}
	stray, err := queries.On(v.Pool).ListBookingsWithoutBreak(ctx)
	for _, t := range stray {
		r.find(Postings, t.TransferID, "it booked %s, which does not name it", t.BreakID)
	}
	return false, err
}
