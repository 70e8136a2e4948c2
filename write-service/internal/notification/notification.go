// Package notification tells customers what became of their transfers, through
// the bank's push gateway. It reads the ledger and never writes to it, so nothing
// that happens to a notification can move money.
package notification

import (
	"errors"
	"slices"
	"strings"

	"github.com/wonjang/wonjang/shared/id"
)

// Kind is what a customer is told.
type Kind string

// The kinds. Received goes to the owner of the destination, and the rest to the owner of the source.
const (
	Sent     Kind = "sent"
	Received Kind = "received"
	Failed   Kind = "failed"
	Returned Kind = "returned"
)

var kinds = []Kind{Sent, Received, Failed, Returned}

// ID names a notification. Nothing in it is drawn at random, so whoever finds
// that one is owed, however often and in whatever order, gives it the same id.
type ID struct {
	Transfer id.Transfer
	Kind     Kind
}

const idPrefix = "ntf_"

// String returns text such as ntf_06dbm3v1e9vq3c2x7k0t5w8yhr_sent. Gateways
// remember it to drop repeats, so its form never changes.
func (i ID) String() string {
	return idPrefix + strings.TrimPrefix(i.Transfer.String(), i.Transfer.Prefix()) + "_" + string(i.Kind)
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
