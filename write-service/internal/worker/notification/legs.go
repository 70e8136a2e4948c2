package notification

import (
	"context"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

// railOfLegs tells a gateway that a notification is about a back end's transaction, and not a transfer.
const railOfLegs = "ledger"

// owedForLegs tells each customer of their own legs in some back ends' transactions. A leg's notification has
// the form of a transfer's, with the leg's id for the transfer's, so that an older gateway passes it on too.
func owedForLegs(ctx context.Context, db postgres.DB, transactions []id.Transaction) (owed []Notification, err error) {
	if len(transactions) == 0 {
		return nil, nil
	}
	legs, err := queries.On(db).ListLegsToNotify(ctx, transactions)
	for _, leg := range legs {
		kind := Received
		if ledger.Direction(leg.Direction) == ledger.Debit {
			kind = Sent
		}
		owed = append(owed, Notification{ID: ID{leg.ID, kind}, At: leg.PostedAt, Data: Data{
			Transfer: leg.ID, Transaction: leg.TransactionID, Customer: leg.OwnerID, Account: leg.AccountID,
			Amount: leg.Amount, Currency: leg.Currency, Rail: railOfLegs, Description: leg.Description,
		}})
	}
	return owed, err
}
