package main

import (
	"context"
	"fmt"
	"os"

	"github.com/wonjang/wonjang/loadtest/internal/promise"
)

// extendPolicy gives the bank fees, and has it look at a short balance again within an order's few seconds.
func (s *stage) extendPolicy() error {
	policy, err := os.ReadFile(s.PolicyPath())
	if err != nil {
		return err
	}
	return os.WriteFile(s.PolicyPath(), fmt.Appendf(policy, `
retry_short_orders_every: 1s
fees:
  - {rail: interbank, fee: %d, free_each_month: %d}
  - {rail: internal, amount_from: %d, fee: %d}
`, promise.InterbankFee, promise.FreeEachMonth, promise.InternalFeeFrom, promise.InternalFee), 0o600)
}

// agreed returns the order with a max_fee above its price, so that a bank which took all of that would be caught.
func (o order) agreed() order {
	o.MaxFee = 2 * o.Price()
	return o
}

// offerTooLittle agrees to less than the fee, as an app does whose quote is out of date.
func (a *actor) offerTooLittle(ctx context.Context) {
	from := pick(a, a.rich)
	o := pick(a, []order{from.pays(promise.InternalFeeFrom, a.merchant), from.paysOut(a.amount(1000), usualBank, "0000")})
	o.MaxFee = o.Price() - 1
	a.notePayment(a.send(ctx, o, a.home))
}
