package ledger

import "github.com/jackc/pgx/v5"

// SelectAccounts starts a query whose rows ScanAccount reads.
const SelectAccounts = `SELECT id, owner_id, number, currency, status,
	ledger_balance, reserved_amount, version, last_sequence_no, updated_at FROM accounts `

// ScanAccount reads a row of SelectAccounts.
func ScanAccount(row pgx.CollectableRow) (a Account, err error) {
	err = row.Scan(&a.ID, &a.Owner, &a.Number, &a.Currency, &a.Status,
		&a.Balance, &a.Reserved, &a.Version, &a.LastSequence, &a.UpdatedAt)
	return a, err
}
