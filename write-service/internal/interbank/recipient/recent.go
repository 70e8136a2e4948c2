package recipient

import (
	"cmp"
	"context"
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/mask"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/retail/payment"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

// examined is how many of a customer's latest transfers their recent recipients are taken from.
const examined = 1000

// Recent is an account that a customer has paid lately.
type Recent struct {
	transfer.Destination
	Name       string // masked; empty if its bank has not said
	LastSentAt time.Time
}

// ListRecent returns a page of a customer's recent recipients, the one paid last first, and where the next page starts, if there is one.
func (d Directory) ListRecent(ctx context.Context, of id.Customer, after *payment.Position, limit int) (page []Recent, next *payment.Position, err error) {
	after = cmp.Or(after, &payment.Newest)
	rows, err := queries.On(d.Pool).ListRecentRecipients(ctx, queries.ListRecentRecipientsParams{
		Customer: of, Examined: examined, BeforeTime: after.CreatedAt, BeforeTransfer: after.ID, MaxRows: limit + 1,
	})
	if len(rows) > limit {
		rows, next = rows[:limit], &payment.Position{CreatedAt: rows[limit-1].LastSentAt.UTC(), ID: rows[limit-1].LastTransfer}
	}
	for _, row := range rows {
		if row.BankCode == d.BankCode {
			row.Name = mask.Name(row.Name)
		}
		page = append(page, Recent{transfer.Destination{BankCode: row.BankCode, AccountNumber: row.AccountNumber}, row.Name, row.LastSentAt.UTC()})
	}
	return page, next, err
}
