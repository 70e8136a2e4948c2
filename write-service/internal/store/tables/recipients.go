package tables

import (
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/limit"
)

// Recipients is the table of what each customer has sent to each account.
var Recipients = describe("recipients", "recipient", []string{"customer_id", "account"},
	identifier("customer_id", func(r *limit.Recipient) *id.Customer { return &r.Payer }),
	text("account", func(r *limit.Recipient) *string { return &r.Account }),
	plain("usage_day", "date", func(r *limit.Recipient) *time.Time { return &r.Usage.Day }),
	bigint("used_amount", func(r *limit.Recipient) *money.Amount { return &r.Usage.Amount }),
	bigint("transfers", func(r *limit.Recipient) *int64 { return &r.Transfers }),
)

var recipientsInBatch = inBatch{
	reads: []load{
		loadWith(book.Recipients.Index, book.Recipients, Recipients,
			`JOIN unnest($1::uuid[], $2::text[]) AS wanted (customer_id, account) USING (customer_id, account)`,
			func(pairs []limit.Pair) []any {
				return postgres.Columns(pairs, func(p limit.Pair) []any { return []any{p.Payer, p.Account} })
			}),
	},
	write: updateAndInsert(book.Recipients, Recipients),
}
