package transfer

import (
	"context"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype/zeronull"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
)

// Select starts a query whose rows Scan reads.
const Select = `SELECT id, caller_id, idempotency_key, request_hash,
	source_account_id, destination_bank_code, destination_account_number, amount, currency, memo,
	rail, destination_account_id, transaction_id, source_version, usage_day, coalesce(usage_currency, ''),
	coalesce(hold, ''), execute_at, owner_id, delegation_id, recipient_id, device_id,
	sender, network, next_action_at, coalesce(attention, ''), steps, created_at, coalesce(updated_at, created_at) FROM transfers `

// Scan reads a row of Select.
func Scan(row pgx.CollectableRow) (t Transfer, err error) {
	var hash []byte
	var network *Network
	err = row.Scan(&t.ID, (*[16]byte)(&t.Key.Caller), &t.Key.Text, &hash,
		&t.Source, &t.Destination.BankCode, &t.Destination.AccountNumber, &t.Amount, &t.Currency, &t.Memo,
		&t.Rail, &t.DestinationAccount, &t.Transaction, &t.SourceVersion, &t.UsageDay, &t.UsageCurrency,
		&t.Hold, (*zeronull.Timestamptz)(&t.ExecuteAt), &t.Owner, &t.Delegation, &t.Recipient, &t.Device,
		&t.Sender, &network, &t.NextActionAt, &t.Attention, (*StoredSteps)(&t.Steps), &t.CreatedAt, &t.UpdatedAt)
	copy(t.Hash[:], hash)
	if network != nil {
		t.Network = *network
	}
	return t, err
}

// Beside reads the transfer that each of some rows is about, and joins the two.
func Beside[Row, Joined any](ctx context.Context, db postgres.Querier, rows []Row, about func(Row) id.Transfer, join func(Row, Transfer) Joined) ([]Joined, error) {
	ids := make([]id.Transfer, len(rows))
	for i, row := range rows {
		ids[i] = about(row)
	}
	transfers, err := postgres.All(ctx, db, Scan, Select+`JOIN unnest($1::uuid[]) WITH ORDINALITY AS wanted (id, place) USING (id) ORDER BY place`, ids)
	joined := make([]Joined, len(transfers)) // none is ever deleted, so there is one for each row
	for i, t := range transfers {
		joined[i] = join(rows[i], t)
	}
	return joined, err
}

// HoldColumns returns the values of hold and execute_at, which are NULL for a
// transfer that goes at once.
func (t Transfer) HoldColumns() (hold, executeAt any) {
	if t.Hold == "" {
		return nil, nil
	}
	return string(t.Hold), t.ExecuteAt
}

// UsageCurrencyColumn returns the value of usage_currency, which is NULL for won.
func (t Transfer) UsageCurrencyColumn() any {
	if t.UsageCurrency == "" {
		return nil
	}
	return string(t.UsageCurrency)
}

// NetworkColumns returns the values of network_reference and network, which are
// NULL for a transfer that was never to be sent to another bank.
func (t Transfer) NetworkColumns() (reference, network any) {
	if len(t.Network.Attempts) == 0 {
		return nil, nil
	}
	return t.Reference().String(), t.Network
}
