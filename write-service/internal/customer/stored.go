package customer

import "github.com/jackc/pgx/v5"

// The starts of queries whose rows Scan and ScanDevice read.
const (
	Select        = `SELECT id, name, per_transfer_limit, daily_limit, usage_day, used_amount, account_ids, version, checks_restored_at FROM customers `
	SelectDevices = `SELECT id, customer_id, revoked, revoked_sessions, version FROM devices `
)

// Scan reads a row of Select.
func Scan(row pgx.CollectableRow) (c Customer, err error) {
	err = row.Scan(&c.ID, &c.Name, &c.Limits.PerTransfer, &c.Limits.Daily, &c.Usage.Day, &c.Usage.Amount, &c.Accounts, &c.Version, &c.ChecksRestoredAt)
	return c, err
}

// ScanDevice reads a row of SelectDevices.
func ScanDevice(row pgx.CollectableRow) (d Device, err error) {
	err = row.Scan(&d.ID, &d.Customer, &d.Revoked, &d.RevokedSessions, &d.Version)
	return d, err
}
