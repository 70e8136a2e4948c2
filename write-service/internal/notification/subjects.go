package notification

import (
	"errors"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/wonjang/wonjang/contracts/events"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

// subjects are the transfers and devices that may call for a notification.
type subjects struct {
	transfers []id.Transfer
	devices   []id.Device
}

// read adds a message's new devices, and the transfers that it does not show to be
// open. With an error, it still adds those that it could read.
func (s *subjects) read(payload []byte) (read events.Message, err error) {
	if err := json.Unmarshal(payload, &read); err != nil {
		return events.Message{}, err
	}
	for _, event := range read.Events {
		switch {
		case event.Type == events.TransferChanged && !showsOpen(event):
			err = errors.Join(err, addID(&s.transfers, event.AggregateID))
		case event.Type == events.DeviceChanged && event.PreviousVersion == 0:
			err = errors.Join(err, addID(&s.devices, event.AggregateID))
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

func addID[T id.Any](to *[]T, text string) error {
	named, err := id.Parse[T](text)
	if err == nil {
		*to = append(*to, named)
	}
	return err
}
