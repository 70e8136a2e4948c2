package onboarding

import (
	"context"
	"time"

	"github.com/google/uuid"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
	"github.com/wonjang/wonjang/write-service/internal/retail/session"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

// ListedDevice is a device as its customer and the bank's staff see it. A time that is not known is zero.
type ListedDevice struct {
	ID         id.Device
	Customer   id.Customer
	EnrolledBy id.Device
	customer.Enrolment
	Revoked bool

	EnrolledAt, LastSignedInAt, RevokedAt time.Time
}

// ListDevices returns a customer's devices whose ids are below before, newest first, revoked or not.
func ListDevices(ctx context.Context, db postgres.DB, of id.Customer, before id.Device, limit int) ([]ListedDevice, error) {
	return listDevices(ctx, db, queries.ListDevicesParams{Customers: []id.Customer{of}, Before: before, MaxRows: limit})
}

// NewestDevices returns up to limit devices of each of some customers, newest first.
func NewestDevices(ctx context.Context, db postgres.DB, of []id.Customer, limit int) ([]ListedDevice, error) {
	return listDevices(ctx, db, queries.ListDevicesParams{Customers: of, Before: uuid.Max, MaxRows: limit})
}

// FindDevice returns one of a customer's devices. Anyone else's is missing.
func FindDevice(ctx context.Context, db postgres.DB, of id.Customer, wanted id.Device) (ListedDevice, error) {
	found, err := listDevices(ctx, db, queries.ListDevicesParams{Customers: []id.Customer{of}, Named: wanted, Before: uuid.Max, MaxRows: 1})
	switch {
	case err != nil:
		return ListedDevice{}, err
	case len(found) == 0 || found[0].ID != wanted:
		return ListedDevice{}, problem.Missing("device")
	}
	return found[0], nil
}

func listDevices(ctx context.Context, db postgres.DB, wanted queries.ListDevicesParams) ([]ListedDevice, error) {
	rows, err := queries.On(db).ListDevices(ctx, wanted)
	devices := make([]ListedDevice, len(rows))
	for i, row := range rows {
		devices[i] = ListedDevice{
			ID: row.ID, Customer: row.CustomerID, EnrolledBy: row.EnrolledBy, Revoked: row.Revoked,
			Enrolment:  customer.Enrolment{Key: row.PublicKey, StepUpKey: row.StepUpKey, Label: row.Label},
			EnrolledAt: row.CreatedAt, LastSignedInAt: session.StartedAt(row.LastSessionExpiresAt), RevokedAt: row.RevokedAt,
		}
	}
	return devices, err
}
