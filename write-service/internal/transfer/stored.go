package transfer

import "github.com/jackc/pgx/v5"

// Select starts a query whose rows Scan reads.
const Select = `SELECT id, caller_id, idempotency_key, request_hash,
	source_account_id, destination_bank_code, destination_account_number, amount, currency, memo,
	rail, destination_account_id, transaction_id, source_version, usage_day,
	steps, created_at, updated_at FROM transfers `

// Scan reads a row of Select.
func Scan(row pgx.CollectableRow) (t Transfer, err error) {
	var hash []byte
	err = row.Scan(&t.ID, (*[16]byte)(&t.Key.Caller), &t.Key.Text, &hash,
		&t.Source, &t.Destination.BankCode, &t.Destination.AccountNumber, &t.Amount, &t.Currency, &t.Memo,
		&t.Rail, &t.DestinationAccount, &t.Transaction, &t.SourceVersion, &t.UsageDay,
		&t.Steps, &t.CreatedAt, &t.UpdatedAt)
	copy(t.Hash[:], hash)
	return t, err
}
