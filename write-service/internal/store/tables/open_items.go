package tables

import (
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/openitem"
)

// OpenItems is the table of what makes up the receivable and suspense accounts.
var OpenItems = describe("open_items", "open item", byID,
	identifier("id", func(i *openitem.Item) *id.OpenItem { return &i.ID }),
	text("kind", func(i *openitem.Item) *openitem.Kind { return &i.Kind }).fixed(),
	text("cause", func(i *openitem.Item) *openitem.Cause { return &i.Cause }).fixed(),
	identifier("transfer_id", func(i *openitem.Item) *id.Transfer { return &i.Transfer }).fixed(),
	identifier("account_id", func(i *openitem.Item) *id.Account { return &i.Account }).fixed(),
	identifier("customer_id", func(i *openitem.Item) *id.Customer { return &i.Customer }).fixed(),
	text("currency", func(i *openitem.Item) *money.Currency { return &i.Currency }).fixed(),
	bigint("amount", func(i *openitem.Item) *money.Amount { return &i.Amount }).fixed(),
	bigint("outstanding", func(i *openitem.Item) *money.Amount { return &i.Outstanding }),
	bigint("written_off", func(i *openitem.Item) *money.Amount { return &i.WrittenOff }),
	plain("in_doubt", "boolean", func(i *openitem.Item) *bool { return &i.InDoubt }).fixed(),
	plain("created_at", "timestamptz", func(i *openitem.Item) *time.Time { return &i.CreatedAt }).fixed(),
)

var openItemsInBatch = inBatch{
	reads: []load{
		loadBy(book.OpenItems.Index, book.OpenItems, OpenItems, `WHERE id = ANY($1)`),
		loadBy(book.OpenItemsByCustomer, book.OpenItems, OpenItems, `WHERE customer_id = ANY($1)`),
		loadBy(book.OpenItemsByAccount, book.OpenItems, OpenItems, // through the owner, who has an index
			`WHERE customer_id = ANY (ARRAY(SELECT owner_id FROM accounts WHERE id = ANY($1)))`),
	},
	write: updateAndInsert(book.OpenItems, OpenItems),
}
