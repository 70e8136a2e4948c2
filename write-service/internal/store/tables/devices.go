package tables

import (
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
)

// Devices is the table of customers' phones.
var Devices = describe("devices", "device", byID,
	identifier("id", func(d *customer.Device) *id.Device { return &d.ID }),
	identifier("customer_id", func(d *customer.Device) *id.Customer { return &d.Customer }).fixed(),
	plain("public_key", "bytea", func(d *customer.Device) *customer.DeviceKey { return &d.Key }).storing(func(d *customer.Device) any { return []byte(d.Key) }).fixed(),
	identifier("enrolled_by", func(d *customer.Device) *id.Device { return &d.EnrolledBy }).fixed(),
	plain("created_at", "timestamptz", func(d *customer.Device) *time.Time { return &d.EnrolledAt }).fixed(),
	plain("revoked", "boolean", func(d *customer.Device) *bool { return &d.Revoked }),
	plain("revoked_sessions", "jsonb", func(d *customer.Device) *map[id.Session]time.Time { return &d.RevokedSessions }),
	bigint("version", func(d *customer.Device) *int64 { return &d.Version }),
)

var devicesInBatch = inBatch{
	reads: []load{
		loadBy(book.Devices.Index, book.Devices, Devices, `WHERE id = ANY($1)`),
		loadBy(book.DevicesByCustomer, book.Devices, Devices, `WHERE customer_id = ANY($1)`),
	},
	write: updateAndInsert(book.Devices, Devices),
}

// DeviceDetails is the table of what only the commands about devices need to know of them.
var DeviceDetails = describe("device_details", "device", []string{"device_id"},
	identifier("device_id", func(d *customer.DeviceDetails) *id.Device { return &d.Device }),
	identifier("customer_id", func(d *customer.DeviceDetails) *id.Customer { return &d.Customer }).fixed(),
	text("label", func(d *customer.DeviceDetails) *string { return &d.Label }),
	plain("escrows_stand", "boolean", func(d *customer.DeviceDetails) *bool { return &d.EscrowsStand }),
	plain("step_up_key", "bytea", func(d *customer.DeviceDetails) *customer.DeviceKey { return &d.StepUpKey }).
		storing(func(d *customer.DeviceDetails) any { return []byte(d.StepUpKey) }),
	plain("revoked_at", "timestamptz", func(d *customer.DeviceDetails) **time.Time { return &d.RevokedAt }),
)

var deviceDetailsInBatch = inBatch{
	reads: []load{
		loadBy(book.DeviceDetails.Index, book.DeviceDetails, DeviceDetails, `WHERE device_id = ANY($1)`),
		loadBy(book.DeviceDetailsByCustomer, book.DeviceDetails, DeviceDetails, `WHERE customer_id = ANY($1)`),
	},
	write: updateAndInsert(book.DeviceDetails, DeviceDetails),
}
