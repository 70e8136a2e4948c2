// Package outbox gets events from a commit to Kafka. They are stored in the
// commit that they describe, and a relay publishes them afterwards, so neither
// a crash nor a dead broker can lose one or stop a transfer.
package outbox

import (
	"errors"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/contracts/events"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/bulk"
	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/domain/voucher"
)

// Append queues the events of a book's changes on a batch. They are derived
// from the changed rows, so no command can forget to publish.
func Append(batch *pgx.Batch, b *book.Book) error {
	out := row{book: b}
	for before, c := range book.Customers.Changes(b) {
		out.add(events.CustomerChanged, c.ID, before.Version, c.Version, func() any { return customerState(c) })
	}
	for before, d := range book.Devices.Changes(b) {
		out.add(events.DeviceChanged, d.ID, before.Version, d.Version, func() any { return deviceState(d) })
	}
	for before, a := range book.Accounts.Changes(b) {
		if !a.BelongsToBank() {
			out.add(events.AccountChanged, a.ID, before.Version, a.Version, func() any { return accountState(a) })
		}
	}
	for before, t := range book.Transfers.Changes(b) {
		out.add(events.TransferChanged, t.ID, int64(len(before.Steps)), int64(len(t.Steps)), func() any { return transferState(t) })
	}
	for _, v := range book.Vouchers.Changes(b) {
		out.add(events.TransactionPosted, v.ID, 0, 1, func() any { return transactionState(v) })
	}
	for before, each := range book.Batches.Changes(b) {
		out.add(events.BatchChanged, each.ID, before.Version, each.Version, func() any { return batchState(each) })
	}
	if len(out.events) > 0 {
		batch.Queue(`INSERT INTO outbox_events (aggregate_ids, payloads) VALUES ($1, $2)`,
			postgres.Columns(out.events, func(e encoded) []any { return []any{e.aggregate, e.payload} })...)
	}
	return out.err
}

// row is the events of one commit.
type row struct {
	book   *book.Book
	events []encoded
	err    error
}

type encoded struct {
	aggregate string
	payload   []byte
}

// add appends an event, unless nothing that is published has changed.
func (r *row) add(kind events.Type, aggregate fmt.Stringer, previous, version int64, state func() any) {
	if version == previous {
		return
	}
	event := struct {
		events.Event
		State any `json:"state"` // in place of the raw one, which would be encoded and then checked again
	}{events.Event{
		ID: id.New[id.Event]().String(), SchemaVersion: events.SchemaVersion, Type: kind, AggregateID: aggregate.String(),
		Version: version, PreviousVersion: previous, OccurredAt: r.book.Now, Traceparents: r.book.TraceparentsOf(aggregate),
	}, state()}
	payload, err := json.Marshal(&event)
	r.events = append(r.events, encoded{event.AggregateID, payload})
	r.err = errors.Join(r.err, err)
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

func accountState(a *ledger.Account) events.Account {
	return events.Account{
		OwnerID: a.Owner.String(), AccountNumber: a.Number, Currency: string(a.Currency), Status: string(a.Status), Name: a.Name, Pot: a.Pot,
		LedgerBalance: int64(a.Balance), AvailableBalance: int64(a.Available()),
	}
}

func transferState(t *transfer.Transfer) events.Transfer {
	state := events.Transfer{
		Status: string(t.Status()), Reason: string(t.Reason()), Rail: string(t.Rail),
		SourceAccountID: t.Source.String(), Amount: int64(t.Amount), Currency: string(t.Currency), Fee: int64(t.Fee),
	}
	if !t.DestinationAccount.IsZero() {
		state.DestinationAccountID = t.DestinationAccount.String()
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
