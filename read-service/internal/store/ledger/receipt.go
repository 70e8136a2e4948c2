package ledger

import (
	"cmp"
	"context"

	"github.com/wonjang/wonjang/read-service/internal/domain/history"
	"github.com/wonjang/wonjang/read-service/internal/store/queries"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/problem"
)

// Transfer returns what a receipt is made from. The caller must check access before it shows any of that.
func (h History) Transfer(ctx context.Context, wanted id.Transfer) (history.Transfer, error) {
	ctx, cancel := context.WithTimeout(ctx, historyTimeout)
	defer cancel()
	row, err := queries.Expecting("transfer", h.Pool).GetReceipt(ctx, wanted.String(), wanted)
	if problem.IsMissing(err) {
		err = cmp.Or(postgres.CheckNotArchived(ctx, h.Pool, "transfer", wanted), err)
	}
	return history.Transfer{
		Rail: row.Rail, Source: row.SourceAccountID, Destination: row.DestinationAccountID, OwnMove: row.OwnMove,
		Whole: history.Receipt{
			TransferID: wanted, Status: row.Status, Amount: row.Amount, Fee: new(money.Amount(row.Charged)), Currency: row.Currency, Memo: row.Memo,
			Sender:    history.Counterparty{Name: row.SenderName, BankCode: row.SenderBankCode, AccountNumber: row.SenderNumber},
			Recipient: history.Counterparty{Name: row.RecipientName, BankCode: row.RecipientBankCode, AccountNumber: row.RecipientNumber},
			PostedAt:  row.PostedAt, ReversedAt: cmp.Or(row.ReversedAt, row.SentBackAt), AsOf: row.AsOf,
		},
	}, err
}
