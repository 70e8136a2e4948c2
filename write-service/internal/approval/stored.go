package approval

import "github.com/jackc/pgx/v5"

// Select starts a query whose rows Scan reads.
const Select = `SELECT id, kind, coalesce(outcome, ''), attempt, from_status, account_id, coalesce(direction, ''), amount, reason, currency, requested_by, created_at,
	status, decided_by, decided_at, transfer_id, coalesce(access, '{}'), device_id, open_item_id FROM approvals `

// Scan reads a row of Select.
func Scan(row pgx.CollectableRow) (a Approval, err error) {
	err = row.Scan(&a.ID, &a.Kind, &a.Outcome, &a.Attempt, &a.From, &a.Account, &a.Direction, &a.Amount, &a.Reason, &a.Currency, &a.RequestedBy, &a.CreatedAt,
		&a.Status, &a.DecidedBy, &a.DecidedAt, &a.Transfer, &a.Access, &a.Device, &a.OpenItem)
	return a, err
}

// AccessColumn returns the value of the column access, which is NULL for a request to move money.
func (r Request) AccessColumn() any {
	if !r.Kind.GivesAccess() {
		return nil
	}
	return r.Access
}
