package notification

import (
	"errors"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/wonjang/wonjang/contracts/events"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
)

// subjects are the transfers, back ends' transactions, batches and devices that may call for a notification.
type subjects struct {
	transfers    []id.Transfer
	transactions []id.Transaction
	devices      []id.Device
	batches      []id.Batch
}

// read adds a message's new and revoked devices, its transactions and batches, and the transfers that it does not show to be
// open. With an error, it still adds those that it could read.
func (s *subjects) read(payload []byte) (read events.Message, err error) {
	if err := json.Unmarshal(payload, &read); err != nil {
		return events.Message{}, err
	}
	for _, event := range read.Events {
		switch {
		case event.Type == events.TransferChanged && !showsOpen(event):
			err = errors.Join(err, addID(&s.transfers, event.AggregateID))
		case event.Type == events.TransactionPosted:
			err = errors.Join(err, addID(&s.transactions, event.AggregateID))
		case event.Type == events.DeviceChanged && (event.PreviousVersion == 0 || showsRevoked(event)):
			err = errors.Join(err, addID(&s.devices, event.AggregateID))
		case event.Type == events.BatchChanged:
			err = errors.Join(err, addID(&s.batches, event.AggregateID))
		}
	}
	return read, err
}

func showsOpen(event events.Event) bool {
	var state struct {
		Status transfer.Status `json:"status"`
	}
	_ = json.Unmarshal(event.State, &state) // in any doubt, the ledger is asked
	return slices.Contains(transfer.Statuses, state.Status) && state.Status.Open()
}

func showsRevoked(event events.Event) bool {
	var state events.Device
	return json.Unmarshal(event.State, &state) != nil || state.Revoked // in any doubt, the ledger is asked
}

func addID[T id.Any](to *[]T, text string) error {
	named, err := id.Parse[T](text)
	if err == nil {
		*to = append(*to, named)
	}
	return err
}
