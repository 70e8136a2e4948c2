package limit

import "github.com/jackc/pgx/v5"

// SelectRecipients starts a query whose rows ScanRecipient reads.
const SelectRecipients = `SELECT customer_id, account, usage_day, used_amount, transfers FROM recipients `

// ScanRecipient reads a row of SelectRecipients.
func ScanRecipient(row pgx.CollectableRow) (r Recipient, err error) {
	err = row.Scan(&r.Payer, &r.Account, &r.Usage.Day, &r.Usage.Amount, &r.Transfers)
	return r, err
}
