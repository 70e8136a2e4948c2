package tables

import (
	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/booking"
)

// Breaks is the table of differences from the network's statements. The reconciler opens
// and clears them outside the commit, which writes only what has been booked.
var Breaks = describe("breaks", "break", byID,
	identifier("id", func(b *booking.Break) *id.Break { return &b.ID }),
	plain("cleared", "boolean", func(b *booking.Break) *bool { return &b.Cleared }).reading("status = 'cleared'").readOnly(),
	identifier("booking_transfer_id", func(b *booking.Break) *id.Transfer { return &b.Booking.Transfer }),
	text("booked_to", func(b *booking.Break) *string { return &b.Booking.Account }),
	bigint("booked_amount", func(b *booking.Break) *money.Amount { return &b.Booking.Amount }),
)

var updateBreaks = Breaks.updateAllBut()

var breaksInBatch = inBatch{
	lock: new(loadBy(book.Breaks.Index, book.Breaks, Breaks, `WHERE id = ANY($1)`)),
	write: func(pipeline *pgx.Batch, stage book.Stage) {
		updateBreaks.queue(pipeline, updated(book.Breaks.ChangesIn(stage)))
	},
}
