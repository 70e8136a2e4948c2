package outbox

import (
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/events"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
)

// asTheTypesWriteIt reads an event strictly, and requires that writing it again gives the same text.
func asTheTypesWriteIt[State any](t *testing.T, from encoded) (event events.Event, state State) {
	t.Helper()
	require.NoError(t, json.Unmarshal(from.payload, &event, json.RejectUnknownMembers(true)))
	require.NoError(t, json.Unmarshal(event.State, &state, json.RejectUnknownMembers(true)))
	var err error
	event.State, err = json.Marshal(state)
	require.NoError(t, err)
	again, err := json.Marshal(event)
	require.NoError(t, err)
	require.Equal(t, string(again), string(from.payload))
	require.Equal(t, event.AggregateID, string(from.aggregate))
	return event, state
}

func TestEventsAreWrittenAsTheirTypesWouldBe(t *testing.T) {
	b := book.New()
	b.Now, b.Traceparent = time.Date(2026, 3, 1, 9, 0, 0, 120_000_000, time.UTC), "00-01-02-01"
	plain := ledger.Account{ID: id.New[id.Account](), Owner: id.New[id.Customer](), Number: "100", Currency: "KRW", Status: ledger.Active, Balance: 900, Reserved: 200}
	pot := plain
	pot.ID, pot.Name, pot.Pot = id.New[id.Account](), "\"여행\"\n<\\>", true
	book.Accounts.Put(b, pot)
	paid := transfer.Receive(transfer.Key{}, transfer.Request{Source: plain.ID, Amount: 5, Currency: "KRW"}, transfer.Internal, b.Now)
	failed, err := paid.Apply(b.Now, "blocked", transfer.Decline)
	require.NoError(t, err)
	paid.DestinationAccount, paid.Fee = pot.ID, 2

	out := newRow(b)
	add(out, events.AccountChanged, plain.ID, 3, 5, func() { out.account(&plain) })
	add(out, events.AccountChanged, pot.ID, 0, 1, func() { out.account(&pot) })
	add(out, events.TransferChanged, paid.ID, 0, 1, func() { out.transfer(&paid) })
	add(out, events.TransferChanged, failed.ID, 0, 2, func() { out.transfer(&failed) })
	require.NoError(t, out.err)

	event, account := asTheTypesWriteIt[events.Account](t, out.events[0])
	require.Equal(t, events.Event{
		ID: event.ID, SchemaVersion: 1, Type: events.AccountChanged, AggregateID: plain.ID.String(), Version: 5, PreviousVersion: 3, OccurredAt: b.Now, State: event.State,
	}, event)
	want := events.Account{OwnerID: plain.Owner.String(), AccountNumber: "100", Currency: "KRW", Status: "active", LedgerBalance: 900, AvailableBalance: 700}
	require.Equal(t, want, account)

	event, account = asTheTypesWriteIt[events.Account](t, out.events[1])
	want.Name, want.Pot = pot.Name, true
	require.Equal(t, want, account)
	require.Equal(t, []string{b.Traceparent}, event.Traceparents)

	_, state := asTheTypesWriteIt[events.Transfer](t, out.events[2])
	require.Equal(t, events.Transfer{
		Status: "RECEIVED", Rail: "internal", SourceAccountID: plain.ID.String(), DestinationAccountID: pot.ID.String(), Amount: 5, Currency: "KRW", Fee: 2,
	}, state)
	_, state = asTheTypesWriteIt[events.Transfer](t, out.events[3])
	require.Equal(t, events.Transfer{Status: "FAILED", Reason: "blocked", Rail: "internal", SourceAccountID: plain.ID.String(), Amount: 5, Currency: "KRW"}, state)
}
