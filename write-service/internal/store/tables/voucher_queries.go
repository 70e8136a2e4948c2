package tables

import (
	"context"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/domain/voucher"
)

// LegsOfVouchers returns the legs of each of some vouchers, in the order of its request.
func LegsOfVouchers(ctx context.Context, db postgres.Querier, vouchers []id.Transaction) (map[id.Transaction][]voucher.Leg, error) {
	rows, err := voucherLegs.All(ctx, db, `WHERE transaction_id = ANY($1) ORDER BY transaction_id, position`, vouchers)
	legs := make(map[id.Transaction][]voucher.Leg, len(vouchers))
	for _, row := range rows {
		legs[row.transaction] = append(legs[row.transaction], row.Leg)
	}
	return legs, err
}

// VouchersByID returns those of some vouchers that exist, with their legs and without their metadata.
func VouchersByID(ctx context.Context, db postgres.Querier, wanted []id.Transaction) (map[id.Transaction]voucher.Voucher, error) {
	rows, err := Vouchers.All(ctx, db, `WHERE id = ANY($1)`, wanted)
	if err != nil {
		return nil, err
	}
	legs, err := LegsOfVouchers(ctx, db, wanted)
	vouchers := make(map[id.Transaction]voucher.Voucher, len(rows))
	for _, v := range rows {
		v.Legs = legs[v.ID]
		vouchers[v.ID] = v
	}
	return vouchers, err
}
