package notification

import (
	"bytes"
	"errors"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/wonjang/wonjang/contracts/events"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
)

// subjects are the transfers, back ends' transactions, batches and devices that may call for a notification.
type subjects struct {
	transfers    [][16]byte
	transactions []id.Transaction
	devices      []id.Device
	batches      []id.Batch
}

// subjectsOf returns what some notifications are about, each once and newest first.
func subjectsOf(ids []ID) [][16]byte {
	about := make([][16]byte, len(ids))
	for i := range ids {
		about[i] = ids[i].About
	}
	return newestOnce(about)
}

func newestOnce(about [][16]byte) [][16]byte {
	slices.SortFunc(about, func(a, b [16]byte) int { return bytes.Compare(b[:], a[:]) })
	return slices.Compact(about)
}

// envelope is as much of an events.Message as the notifier needs. Skipping the rest halves the cost of reading it.
type envelope struct {
	Epoch     int64       `json:"epoch"`
	Watermark time.Time   `json:"watermark"`
	Link      events.Link `json:"link"`
	Events    []struct {
		Type            events.Type    `json:"type"`
		AggregateID     string         `json:"aggregate_id"`
		PreviousVersion int64          `json:"previous_version"`
		State           jsontext.Value `json:"state"`
	} `json:"events"`

	whole bool // all of it could be read
}

// Looking for repeated names is costly, and an event only says where in the ledger to look.
var trusting = jsontext.AllowDuplicateNames(true)

// read adds a message's new and revoked devices, its transactions and batches, and the transfers that it does not show to be
// open. If the message is not whole, it still adds those that it could read.
func (s *subjects) read(payload []byte) (read envelope) {
	err := json.Unmarshal(payload, &read, trusting)
	if err != nil {
		return envelope{}
	}
	for _, event := range read.Events {
		switch {
		case event.Type == events.TransferChanged && !showsOpen(event.State):
			named, parseErr := id.Parse[id.Transfer](event.AggregateID)
			if err = errors.Join(err, parseErr); parseErr == nil {
				s.transfers = append(s.transfers, named)
			}
		case event.Type == events.TransactionPosted:
			err = errors.Join(err, addID(&s.transactions, event.AggregateID))
		case event.Type == events.DeviceChanged && (event.PreviousVersion == 0 || showsRevoked(event.State)):
			err = errors.Join(err, addID(&s.devices, event.AggregateID))
		case event.Type == events.BatchChanged:
			err = errors.Join(err, addID(&s.batches, event.AggregateID))
		}
	}
	read.Events, read.whole = nil, err == nil
	return read
}

func showsOpen(encoded jsontext.Value) bool {
	var state struct {
		Status transfer.Status `json:"status"`
	}
	_ = json.Unmarshal(encoded, &state, trusting) // in any doubt, the ledger is asked
	return slices.Contains(transfer.Statuses, state.Status) && state.Status.Open()
}

func showsRevoked(encoded jsontext.Value) bool {
	var state events.Device
	return json.Unmarshal(encoded, &state) != nil || state.Revoked // in any doubt, the ledger is asked
}

func addID[T id.Any](to *[]T, text string) error {
	named, err := id.Parse[T](text)
	if err == nil {
		*to = append(*to, named)
	}
	return err
}
