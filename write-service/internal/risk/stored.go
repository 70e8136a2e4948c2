package risk

import "github.com/jackc/pgx/v5"

// The starts of queries whose rows ScanReview and ScanAddress read.
const (
	SelectReviews   = `SELECT id, device_id, grade, rules, status, created_at, expires_at, decided_at, decided_by FROM reviews `
	SelectAddresses = `SELECT address, rule, drains_at FROM address_velocity `
)

// ScanReview reads a row of SelectReviews.
func ScanReview(row pgx.CollectableRow) (r Review, err error) {
	err = row.Scan(&r.ID, &r.Device, &r.Grade, &r.Rules, &r.Status, &r.CreatedAt, &r.ExpiresAt, &r.DecidedAt, &r.DecidedBy)
	return r, err
}

// ScanAddress reads a row of SelectAddresses.
func ScanAddress(row pgx.CollectableRow) (c AddressCounter, err error) {
	err = row.Scan(&c.Address, &c.Rule, &c.DrainsAt)
	return c, err
}
