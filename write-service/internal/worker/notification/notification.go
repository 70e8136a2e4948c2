// Package notification tells customers what became of their transfers and batches, of what back ends post to their accounts, and of each device that is enrolled or revoked, through
// the bank's push gateway. It reads the ledger and never writes to it, so nothing
// that happens to a notification can move money.
//
// The consumer puts the ids of what events call for into bundles, a row for each few hundred. The sender
// gives each its first try, and only a failure gets a row of its own, in the queue. A bundle is deleted
// once a period covers it, so nothing is kept of a notification that was delivered. See standing.go.
package notification

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
)

// Kind is what a customer is told.
type Kind string

// The kinds.
const (
	// To the owner of a transfer's source.
	Sent     Kind = "sent"
	Failed   Kind = "failed"
	Returned Kind = "returned"
	// To the owner of its destination.
	Received Kind = "received"
	Reversed Kind = "reversed"
	// To a device's customer.
	Enrolled Kind = "enrolled"
	Revoked  Kind = "revoked"
	// To the owner of a batch's source, in place of Sent and Failed for each line.
	Accepted Kind = "accepted"
	Finished Kind = "finished"
)

// A bundle stores a kind as its place in this list, so a new one goes at the end.
var kinds = []Kind{Sent, Received, Failed, Returned, Reversed, Enrolled, Revoked, Accepted, Finished}

func (k Kind) aboutDevice() bool { return k == Enrolled || k == Revoked }
func (k Kind) aboutBatch() bool  { return k == Accepted || k == Finished }

// ID names a notification. Nothing in it is drawn at random, so whoever finds
// that one is owed, however often and in whatever order, gives it the same id.
type ID struct {
	About [16]byte // the id of a transfer, of a leg of a back end's transaction, of a batch or of a device
	Kind  Kind
}

// Transfer returns the transfer that i is about, or the zero id if it is about something else.
func (i ID) Transfer() id.Transfer {
	if i.Kind.aboutDevice() || i.Kind.aboutBatch() {
		return id.Transfer{}
	}
	return i.About
}

// Device returns the device that i is about, or the zero id if it is about something else.
func (i ID) Device() id.Device {
	if !i.Kind.aboutDevice() {
		return id.Device{}
	}
	return i.About
}

// Batch returns the batch that i is about, or the zero id if it is about something else.
func (i ID) Batch() id.Batch {
	if !i.Kind.aboutBatch() {
		return id.Batch{}
	}
	return i.About
}

// Object returns what i is about, as the audit trail names it.
func (i ID) Object() audit.Object {
	if i.Kind.aboutDevice() {
		return audit.On(i.Device())
	}
	if i.Kind.aboutBatch() {
		return audit.On(i.Batch())
	}
	return audit.On(i.Transfer())
}

// eventType is what the gateway is told that it is.
func (i ID) eventType() string {
	if i.Kind.aboutDevice() {
		return "device." + string(i.Kind)
	}
	if i.Kind.aboutBatch() {
		return "batch." + string(i.Kind)
	}
	return "transfer." + string(i.Kind)
}

// newestFirst is the order in which notifications are listed.
func newestFirst(a, b ID) int {
	return cmp.Or(bytes.Compare(b.About[:], a.About[:]), cmp.Compare(b.Kind, a.Kind))
}

const idPrefix = "ntf_"

// String returns text such as ntf_06dbm3v1e9vq3c2x7k0t5w8yhr_sent. Gateways
// remember it to drop repeats, so its form never changes.
func (i ID) String() string {
	return idPrefix + string(id.AppendBare(nil, i.About)) + "_" + string(i.Kind)
}

// ParseID reads an id's text. On error it returns the zero ID, which names nothing.
func ParseID(text string) (ID, error) {
	rest, prefixed := strings.CutPrefix(text, idPrefix)
	digits, kind, _ := strings.Cut(rest, "_")
	transfer, err := id.Parse[id.Transfer](id.Transfer{}.Prefix() + digits)
	if !prefixed || err != nil || !slices.Contains(kinds, Kind(kind)) {
		return ID{}, errors.New("must be the id of a notification")
	}
	return ID{transfer, Kind(kind)}, nil
}

// MarshalText implements encoding.TextMarshaler.
func (i ID) MarshalText() ([]byte, error) { return []byte(i.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (i *ID) UnmarshalText(text []byte) (err error) {
	*i, err = ParseID(string(text))
	return err
}
