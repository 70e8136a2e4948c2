package verification

import (
	"context"
	"time"

	"github.com/wonjang/wonjang/write-service/internal/domain/standing"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

// checkStandingOrders checks that each order has the terms which its audit record seals, and
// that each occurrence was paid on those terms, at most once, and not before its time.
func (v Verifier) checkStandingOrders(ctx context.Context, ids [][16]byte, r *Report) error {
	orders, err := queries.On(v.Pool).CheckStandingOrders(ctx, ids)
	for _, o := range orders {
		terms := standing.Terms{
			Request: transfer.Request{
				Source: o.SourceAccountID, Amount: o.Amount, Currency: o.Currency, MaxFee: o.MaxFee,
				Destination: transfer.Destination{BankCode: o.DestinationBankCode, AccountNumber: o.DestinationAccountNumber},
			},
			Schedule: standing.Schedule{StartsAt: o.StartsAt, Rule: o.Rrule},
		}
		if terms.MoneyDigest() != o.AuditedDigest {
			r.find(Postings, o.ID, "its terms are not those of its audit record")
		}
		note := func(due time.Time, fault string) {
			if !due.IsZero() {
				r.find(Postings, o.ID, "its payment for %s %s", due.UTC().Format(time.RFC3339), fault)
			}
		}
		note(o.FirstWrong, "is not a transfer on its terms")
		note(o.FirstTwice, "was made twice")
		note(o.FirstEarly, "was made before its time")
	}
	return err
}
