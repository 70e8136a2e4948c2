package tables

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
)

// FindCustomer returns one customer.
func FindCustomer(ctx context.Context, db postgres.Querier, wanted id.Customer) (customer.Customer, error) {
	return Customers.One(ctx, db, `WHERE id = $1`, wanted)
}

// CustomersByID returns those of some customers that exist, in the order given.
func CustomersByID(ctx context.Context, db postgres.Querier, wanted []id.Customer) ([]customer.Customer, error) {
	return Customers.All(ctx, db, `WHERE id = ANY($1) ORDER BY array_position($1, id)`, wanted)
}

// QueueDevices adds a query that yields those of some devices that exist.
func QueueDevices(pipeline *pgx.Batch, wanted []id.Device, yield func(customer.Device)) {
	pipeline.Queue(Devices.Select+`WHERE id = ANY($1)`, wanted).Query(func(rows pgx.Rows) error {
		devices, err := pgx.CollectRows(rows, Devices.Scan)
		for _, device := range devices {
			yield(device)
		}
		return err
	})
}
