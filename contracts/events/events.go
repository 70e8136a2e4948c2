// Package events holds the Go types of what the write service publishes to
// Kafka. schema.json describes the same messages to other languages.
package events

import (
	_ "embed"
	"hash/crc32"
	"time"

	"github.com/go-json-experiment/json/jsontext"
)

// Schema is the JSON Schema of a Message.
//
//go:embed schema.json
var Schema []byte

// SchemaVersion rises when a consumer of the old form would misread the new.
// New members and new event types do not raise it.
const SchemaVersion = 1

// DefaultTopic is the topic that the services use unless told otherwise.
const DefaultTopic = "wonjang.ledger"

// Message is the value of one Kafka record: any number of one partition's
// events. Delivery is at least once, and in no promised order.
type Message struct {
	// Epoch changes when the ledger's history may have been cut, as by a restore.
	// Versions from different epochs cannot be compared.
	Epoch int64 `json:"epoch"`
	// Watermark, if set, promises that every event of this partition that was
	// committed before that database time is in this message or an earlier one.
	Watermark time.Time `json:"watermark,omitzero"`
	// Heartbeat stands in a message that has no watermark. It is the database time at which
	// the relay's round began, and promises nothing about events.
	Heartbeat time.Time `json:"heartbeat,omitzero"`
	Events    []Event   `json:"events"`
	// Link lets a consumer see that Kafka has lost a message, and the promise with it.
	Link Link `json:"link,omitzero"`
	Mark Mark `json:"mark,omitzero"`
}

// Type says which struct an event's State holds.
type Type string

// The event types.
const (
	AccountChanged  Type = "account.changed"  // Account
	BatchChanged    Type = "batch.changed"    // Batch
	CustomerChanged Type = "customer.changed" // Customer
	DeviceChanged   Type = "device.changed"   // Device
	TransferChanged Type = "transfer.changed" // Transfer

	TransactionPosted Type = "transaction.posted" // Transaction
)

// Event carries the whole state of one aggregate after a commit. To apply it,
// keep whichever state has the higher version.
type Event struct {
	// Traceparents are the W3C trace contexts of the traced requests that made this
	// change. Most events have none. The relay counts on this member being the first.
	Traceparents []string `json:"traceparents,omitzero"`

	ID            string `json:"id"`
	SchemaVersion int    `json:"schema_version"`
	Type          Type   `json:"type"`
	AggregateID   string `json:"aggregate_id"`
	Version       int64  `json:"version"`
	// PreviousVersion is the version of the aggregate's event before this one, or
	// zero. One commit can raise a version by more than one.
	PreviousVersion int64 `json:"previous_version"`
	// OccurredAt is a database time at which the aggregate was locked for this commit.
	OccurredAt time.Time      `json:"occurred_at"`
	State      jsontext.Value `json:"state"`
}

// Account is the state of a customer's account. The bank's own are not published.
type Account struct {
	OwnerID          string `json:"owner_id"`
	AccountNumber    string `json:"account_number"`
	Currency         string `json:"currency"`
	Status           string `json:"status"`
	LedgerBalance    int64  `json:"ledger_balance"`
	AvailableBalance int64  `json:"available_balance"`
	Name             string `json:"name,omitempty"` // that its owner gave it
	Pot              bool   `json:"pot,omitzero"`   // its owner opened it
}

// Batch is the state of a customer's batch of payments. Each line that starts has the events of a transfer.
type Batch struct {
	Status          string `json:"status"`
	Reason          string `json:"reason,omitempty"`
	SourceAccountID string `json:"source_account_id"`
	Total           int64  `json:"total"`
	Currency        string `json:"currency"`
	Posted          int    `json:"posted"`
	Failed          int    `json:"failed"`
	Open            int    `json:"open"`
}

// Customer lists the accounts that a customer may use.
type Customer struct {
	AccountIDs []string `json:"account_ids"` // their own, oldest first
	// Delegated maps the id of someone else's account to "view" or "send".
	Delegated map[string]string `json:"delegated,omitempty"`
}

// Device says whose a device is, and which of its tokens no longer count.
type Device struct {
	CustomerID string `json:"customer_id"`
	Revoked    bool   `json:"revoked"`
	// RevokedSessions maps a session's id to the time at which its token expires.
	RevokedSessions map[string]time.Time `json:"revoked_sessions,omitempty"`
}

// Transfer is the state of a transfer. Its version is the number of its steps.
type Transfer struct {
	Status               string `json:"status"`
	Reason               string `json:"reason,omitempty"`
	Rail                 string `json:"rail"`
	SourceAccountID      string `json:"source_account_id"`
	DestinationAccountID string `json:"destination_account_id,omitempty"`
	Amount               int64  `json:"amount"`
	Currency             string `json:"currency"`
	Fee                  int64  `json:"fee,omitzero"` // on top of the amount
}

// Transaction is one that a back end has posted. It never changes, so its version is 1. Its
// descriptions and metadata are left out, because nothing can be erased from a topic.
type Transaction struct {
	Kind     string `json:"kind"` // "posting" or "reversal"
	Currency string `json:"currency"`
	Reverses string `json:"reverses,omitempty"`
	Legs     []Leg  `json:"legs"`
}

// Leg is one debit or credit of a transaction.
type Leg struct {
	AccountID string `json:"account_id"`
	Direction string `json:"direction"`
	Amount    int64  `json:"amount"`
}

// Partition returns the partition of an aggregate's events: the CRC-32 (IEEE)
// of its id, modulo the ledger's number of partitions.
func Partition(aggregateID string, partitions int) int {
	return int(int64(crc32.ChecksumIEEE([]byte(aggregateID))) % int64(partitions))
}
