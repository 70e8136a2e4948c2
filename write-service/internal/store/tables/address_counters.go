package tables

import (
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/risk"
)

// AddressCounters is the table of the risk rules' counters for IP addresses.
var AddressCounters = describe("address_velocity", "counter", []string{"address", "rule"},
	text("address", func(c *risk.AddressCounter) *string { return &c.Address }),
	text("rule", func(c *risk.AddressCounter) *string { return &c.Rule }),
	plain("drains_at", "timestamptz", func(c *risk.AddressCounter) *time.Time { return &c.DrainsAt }),
)

// Each row's drains_at is the time now, $4, plus what the batch adds. The order keeps two batches from deadlock.
var addToCounters = AddressCounters.handWritten(`
	INSERT INTO address_velocity AS stored (address, rule, drains_at)
	SELECT * FROM unnest($1::text[], $2::text[], $3::timestamptz[]) ORDER BY 1, 2
	ON CONFLICT (address, rule) DO UPDATE SET drains_at = greatest(stored.drains_at, $4) + (excluded.drains_at - $4)`,
	"address", "rule", "drains_at")

var addressCountersInBatch = inBatch{
	reads: []load{
		loadWith(book.AddressCounters.Index, book.AddressCounters, AddressCounters,
			`JOIN unnest($1::text[], $2::text[]) AS wanted (address, rule) USING (address, rule)`,
			func(keys []risk.AddressRule) []any {
				return postgres.Columns(keys, func(k risk.AddressRule) []any { return []any{k.Address, k.Rule} })
			}),
		loadBy(book.AddressCountersByAddress, book.AddressCounters, AddressCounters, `WHERE address = ANY($1)`),
	},
	// This stores what the batch has added to each counter, not the sum, so that no other batch's
	// transfers are lost. It takes locks that any batch may want, and so holds them as briefly as it can.
	writeLast: func(pipeline *pgx.Batch, b *book.Book) {
		var increases []*risk.AddressCounter
		for before, after := range book.AddressCounters.Changes(b) {
			increase := *after
			increase.DrainsAt = after.DrainsAt.Add(-max(before.DrainsAt.Sub(b.Now), 0))
			increases = append(increases, &increase)
		}
		addToCounters.queue(pipeline, increases, b.Now)
	},
}
