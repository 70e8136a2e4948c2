// Package outbox gets events from a commit to Kafka. They are stored in the
// commit that they describe, and a relay publishes them afterwards, so neither
// a crash nor a dead broker can lose one or stop a transfer.
package outbox

import (
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/contracts/events"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/bulk"
	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
	"github.com/wonjang/wonjang/write-service/internal/domain/voucher"
)

// Append queues the events of a book's changes on a batch. They are derived
// from the changed rows, so no command can forget to publish.
func Append(batch *pgx.Batch, b *book.Book) error {
	out := newRow(b)
	for before, c := range book.Customers.Changes(b) {
		add(out, events.CustomerChanged, c.ID, before.Version, c.Version, func() { out.marshal(customerState(c)) })
	}
	for before, d := range book.Devices.Changes(b) {
		add(out, events.DeviceChanged, d.ID, before.Version, d.Version, func() { out.marshal(deviceState(d)) })
	}
	for before, a := range book.Accounts.Changes(b) {
		if !a.BelongsToBank() {
			add(out, events.AccountChanged, a.ID, before.Version, a.Version, func() { out.account(a) })
		}
	}
	for before, t := range book.Transfers.Changes(b) {
		add(out, events.TransferChanged, t.ID, int64(len(before.Steps)), int64(len(t.Steps)), func() { out.transfer(t) })
	}
	for _, v := range book.Vouchers.Changes(b) {
		add(out, events.TransactionPosted, v.ID, 0, 1, func() { out.marshal(transactionState(v)) })
	}
	for before, each := range book.Batches.Changes(b) {
		add(out, events.BatchChanged, each.ID, before.Version, each.Version, func() { out.marshal(batchState(each)) })
	}
	if len(out.events) > 0 {
		batch.Queue(`INSERT INTO outbox_events (aggregate_ids, payloads) VALUES ($1, $2)`,
			postgres.Array{Rows: len(out.events), Bytes: len(out.events) * usualID, Value: func(i int) any { return &out.events[i].aggregate }},
			postgres.Array{Rows: len(out.events), Bytes: len(out.events) * usualEvent, Value: func(i int) any { return &out.events[i].payload }})
	}
	return out.err
}

func customerState(c *customer.Customer) events.Customer {
	state := events.Customer{AccountIDs: id.Strings(c.Accounts), Delegated: map[string]string{}}
	for account, access := range c.Delegated {
		state.Delegated[account.String()] = string(access)
	}
	return state
}

func deviceState(d *customer.Device) events.Device {
	state := events.Device{CustomerID: d.Customer.String(), Revoked: d.Revoked, RevokedSessions: map[string]time.Time{}}
	for session, expiry := range d.RevokedSessions {
		state.RevokedSessions[session.String()] = expiry
	}
	return state
}

func transactionState(v *voucher.Voucher) events.Transaction {
	state := events.Transaction{Kind: string(v.Kind()), Currency: string(v.Currency)}
	if !v.Reverses.IsZero() {
		state.Reverses = v.Reverses.String()
	}
	for _, leg := range v.Legs {
		state.Legs = append(state.Legs, events.Leg{AccountID: leg.Account.String(), Direction: string(leg.Direction), Amount: int64(leg.Amount)})
	}
	return state
}

func batchState(b *bulk.Batch) events.Batch {
	return events.Batch{
		Status: string(b.Status()), Reason: string(b.StopReason), SourceAccountID: b.Source.String(), Total: int64(b.Total), Currency: string(b.Currency),
		Posted: b.Posted, Failed: b.Failed(), Open: b.Open(),
	}
}
