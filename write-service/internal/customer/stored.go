package customer

import "github.com/jackc/pgx/v5"

// The starts of queries whose rows Scan, ScanDevice and ScanDelegation read.
const (
	Select = `SELECT id, name, tier, per_transfer_limit, daily_limit, per_recipient_limit, usage_day, used_amount, currencies,
		account_ids, delegated, version, risk_profile, velocity, checks_restored_at FROM customers `
	SelectDevices     = `SELECT id, customer_id, created_at, revoked, revoked_sessions, version FROM devices `
	SelectDelegations = `SELECT id, account_id, delegate_id, access, daily_cap, usage_day, used_amount, created_at, revoked_at, device_id FROM delegations `
)

// Scan reads a row of Select.
func Scan(row pgx.CollectableRow) (c Customer, err error) {
	err = row.Scan(&c.ID, &c.Name, &c.Limits.Tier, &c.Limits.PerTransfer, &c.Limits.Daily, &c.Limits.PerRecipient, &c.Usage.Day, &c.Usage.Amount,
		&c.Foreign, &c.Accounts, &c.Delegated, &c.Version, &c.RiskProfile, &c.Velocity, &c.ChecksRestoredAt)
	return c, err
}

// ScanDevice reads a row of SelectDevices.
func ScanDevice(row pgx.CollectableRow) (d Device, err error) {
	err = row.Scan(&d.ID, &d.Customer, &d.EnrolledAt, &d.Revoked, &d.RevokedSessions, &d.Version)
	return d, err
}

// ScanDelegation reads a row of SelectDelegations.
func ScanDelegation(row pgx.CollectableRow) (d Delegation, err error) {
	err = row.Scan(&d.ID, &d.Account, &d.Delegate, &d.Access, &d.DailyCap, &d.Usage.Day, &d.Usage.Amount, &d.CreatedAt, &d.RevokedAt, &d.Device)
	return d, err
}

// SelectDevicesWithKeys starts a query whose rows ScanDeviceWithKey reads.
const SelectDevicesWithKeys = `SELECT id, customer_id, created_at, revoked, revoked_sessions, version, public_key, enrolled_by FROM devices `

// ScanDeviceWithKey reads a row of SelectDevicesWithKeys.
func ScanDeviceWithKey(row pgx.CollectableRow) (d Device, err error) {
	err = row.Scan(&d.ID, &d.Customer, &d.EnrolledAt, &d.Revoked, &d.RevokedSessions, &d.Version, &d.Key, &d.EnrolledBy)
	return d, err
}
