package tables

import (
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/voucher"
)

// Vouchers is the table of what back ends said about their transactions. A row is read without its legs and metadata.
var Vouchers = describe("vouchers", "transaction", byID,
	identifier("id", func(v *voucher.Voucher) *id.Transaction { return &v.ID }),
	identifier("service_id", func(v *voucher.Voucher) *id.BackEnd { return &v.Key.BackEnd }),
	keyDigest(func(v *voucher.Voucher) *voucher.Key { return &v.Key }),
	plain("posted_at", "timestamptz", func(v *voucher.Voucher) *time.Time { return &v.PostedAt }),
	identifier("reverses", func(v *voucher.Voucher) *id.Transaction { return &v.Reverses }),
	text("currency", func(v *voucher.Voucher) *money.Currency { return &v.Currency }),
	text("description", func(v *voucher.Voucher) *string { return &v.Description }),
)

// voucherLeg is a row of voucher_legs.
type voucherLeg struct {
	voucher.Leg
	transaction id.Transaction
	position    int
	postedAt    time.Time
}

var voucherLegs = describe("voucher_legs", "leg", byID,
	identifier("id", func(l *voucherLeg) *id.Transfer { return &l.ID }),
	identifier("transaction_id", func(l *voucherLeg) *id.Transaction { return &l.transaction }),
	plain("position", "integer", func(l *voucherLeg) *int { return &l.position }),
	plain("posted_at", "timestamptz", func(l *voucherLeg) *time.Time { return &l.postedAt }),
	identifier("account_id", func(l *voucherLeg) *id.Account { return &l.Account }),
	bigint("sequence_no", func(l *voucherLeg) *int64 { return &l.Sequence }),
	text("direction", func(l *voucherLeg) *ledger.Direction { return &l.Direction }),
	bigint("amount", func(l *voucherLeg) *money.Amount { return &l.Amount }),
	text("description", func(l *voucherLeg) *string { return &l.Description }),
	identifier("hold_id", func(l *voucherLeg) *id.Hold { return &l.Hold }),
	plain("keep_rest", "boolean", func(l *voucherLeg) *bool { return &l.KeepRest }),
)

// metadatum is a row of voucher_metadata.
type metadatum struct {
	transaction id.Transaction
	postedAt    time.Time
	key, value  string
}

var voucherMetadata = describe("voucher_metadata", "metadata", []string{"transaction_id", "key"},
	identifier("transaction_id", func(m *metadatum) *id.Transaction { return &m.transaction }),
	plain("posted_at", "timestamptz", func(m *metadatum) *time.Time { return &m.postedAt }),
	text("key", func(m *metadatum) *string { return &m.key }),
	text("value", func(m *metadatum) *string { return &m.value }),
)

var insertVouchers, insertVoucherLegs, insertVoucherMetadata = Vouchers.insert(), voucherLegs.insert(), voucherMetadata.insert()

var vouchersInBatch = inBatch{
	reads: []load{
		loadBy(book.Vouchers.Index, book.Vouchers, Vouchers, `WHERE id = ANY($1)`),
		loadBy(book.VouchersByOriginal, book.Vouchers, Vouchers, `WHERE reverses = ANY($1)`),
	},
	write: func(pipeline *pgx.Batch, stage book.Stage) {
		var legs []*voucherLeg
		var metadata []*metadatum
		posted := added(book.Vouchers.ChangesIn(stage))
		for _, v := range posted {
			for position, leg := range v.Legs {
				legs = append(legs, &voucherLeg{leg, v.ID, position, v.PostedAt})
			}
			for _, key := range slices.Sorted(maps.Keys(v.Metadata)) {
				metadata = append(metadata, &metadatum{v.ID, v.PostedAt, key, v.Metadata[key]})
			}
		}
		insertVouchers.queue(pipeline, posted)
		insertVoucherLegs.queue(pipeline, legs)
		insertVoucherMetadata.queue(pipeline, metadata)
	},
}
