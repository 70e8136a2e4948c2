package timeline

import (
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

// Holder is an account's number and its owner's name. The bank's own accounts have no Name.
type Holder struct {
	Account id.Account
	Number  string
	Name    string
}

// Entry is a ledger entry of a transfer.
type Entry struct {
	Transaction  id.Transaction
	Kind         ledger.Kind
	Account      id.Account
	Direction    ledger.Direction
	Amount       money.Amount
	BalanceAfter money.Amount
	Sequence     int64
	At           time.Time
}

// Entries returns every leg of a transfer's transactions, oldest transaction first. It also returns
// the holders of their accounts, and of the transfer's source and destination.
func Entries(ctx context.Context, pool *pgxpool.Pool, t transfer.Transfer) ([]Entry, map[id.Account]Holder, error) {
	rows, err := queries.On(pool).ListEntriesOfTransfer(ctx, t.ID)
	if err != nil {
		return nil, nil, err
	}
	entries, accounts := make([]Entry, len(rows)), []id.Account{}
	for i, row := range rows {
		entries[i] = Entry{
			Transaction: row.Transaction, Kind: ledger.Kind(row.Kind), Account: row.Account, Direction: ledger.Direction(row.Direction),
			Amount: row.Amount, BalanceAfter: row.BalanceAfter, Sequence: row.SequenceNo, At: row.PostedAt,
		}
		accounts = append(accounts, row.Account)
	}
	holders, err := Holders(ctx, pool, accounts, t)
	return entries, holders, err
}

// Holders returns the holders of some accounts, and of some transfers' sources and destinations.
func Holders(ctx context.Context, pool *pgxpool.Pool, accounts []id.Account, transfers ...transfer.Transfer) (map[id.Account]Holder, error) {
	accounts, numbers := slices.Clone(accounts), []string{}
	for _, t := range transfers {
		if accounts = append(accounts, t.Source, t.DestinationAccount); t.DestinationAccount.IsZero() {
			numbers = append(numbers, t.Destination.AccountNumber) // a transfer that was stopped early has only that
		}
	}
	holders, err := queries.On(pool).ListAccountHolders(ctx, accounts, numbers)
	byAccount := make(map[id.Account]Holder, len(holders))
	for _, holder := range holders {
		byAccount[holder.Account] = Holder(holder)
	}
	return byAccount, err
}

// postings returns an item for each of a transfer's transactions.
func postings(ctx context.Context, pool *pgxpool.Pool, t transfer.Transfer) (items []Item, err error) {
	transactions, err := queries.On(pool).ListTransactionsOfTransfer(ctx, t.ID)
	for _, x := range transactions {
		items = append(items, Item{At: x.EffectiveAt, Kind: "posting", Details: map[string]any{
			"transaction_id": x.ID, "transaction_kind": x.Kind, "amount": money.Amount(x.Amount), "currency": t.Currency,
		}})
	}
	return items, err
}
