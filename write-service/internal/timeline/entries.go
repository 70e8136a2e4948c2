package timeline

import (
	"context"
	_ "embed"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/ledger"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

//go:embed entries.sql
var selectEntries string

// Holder is an account that a transfer can touch. The bank's own have no Name.
type Holder struct {
	Account id.Account
	Number  string
	Name    string
}

// Entry is a ledger entry of a transfer.
type Entry struct {
	Transaction  id.Transaction   `json:"transaction_id"`
	Kind         ledger.Kind      `json:"transaction_kind"`
	Account      id.Account       `json:"-"`
	Direction    ledger.Direction `json:"direction"`
	Amount       money.Amount     `json:"amount"`
	BalanceAfter money.Amount     `json:"balance_after"`
	Sequence     int64            `json:"sequence_no"`
	At           time.Time        `json:"posted_at"`
}

// Entries returns a transfer's entries, oldest first, and every account that it can touch.
func Entries(ctx context.Context, pool *pgxpool.Pool, t transfer.Transfer) ([]Entry, map[id.Account]Holder, error) {
	// Only the bank's own accounts have numbers that sort after the digits.
	holders, err := postgres.All(ctx, pool, pgx.RowToStructByPos[Holder], `
		SELECT id, number, coalesce((SELECT name FROM customers WHERE id = owner_id), '')
		FROM accounts WHERE id = ANY (ARRAY[$1, $2]::uuid[] || ARRAY(SELECT id FROM accounts WHERE number >= 'a' AND currency = $3))`,
		t.Source, t.DestinationAccount, t.Currency)
	if err != nil {
		return nil, nil, err
	}
	byID, accounts := map[id.Account]Holder{}, []id.Account{}
	for _, holder := range holders {
		byID[holder.Account], accounts = holder, append(accounts, holder.Account)
	}
	entries, err := postgres.All(ctx, pool, pgx.RowToStructByPos[Entry], selectEntries, t.ID, accounts)
	for i := range entries {
		entries[i].At = entries[i].At.UTC()
	}
	return entries, byID, err
}
