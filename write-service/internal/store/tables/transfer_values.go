package tables

import (
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
)

// What is usual in a transfer is stored as NULL, which takes no room.

// straightThrough is the steps of most transfers. Leaving them out spares a gigabyte in every 20 million.
var straightThrough = []transfer.Step{{To: transfer.Received}, {To: transfer.Validated}, {To: transfer.Posted}}

func stepsOf(t *transfer.Transfer) any {
	if slices.Equal(t.Steps, straightThrough) {
		return nil
	}
	return t.Steps
}

// Steps reads the column steps.
type Steps []transfer.Step

// ScanBytes implements pgtype.BytesScanner.
func (s *Steps) ScanBytes(stored []byte) error {
	if stored == nil {
		*s = slices.Clone(straightThrough)
		return nil
	}
	return json.Unmarshal(stored, s)
}

// updatedAtOf leaves the time out only for a same-bank transfer, since the operators' queues of the others are ordered by it.
func updatedAtOf(t *transfer.Transfer) any {
	if t.UpdatedAt.Equal(t.CreatedAt) && t.Rail == transfer.Internal {
		return nil
	}
	return t.UpdatedAt
}

func executeAtOf(t *transfer.Transfer) any {
	if t.Hold == "" {
		return nil
	}
	return t.ExecuteAt
}

func networkOf(t *transfer.Transfer) any {
	if len(t.NetworkState.Attempts) == 0 {
		return nil
	}
	return t.NetworkState
}

func referenceOf(t *transfer.Transfer) any {
	if len(t.NetworkState.Attempts) == 0 {
		return nil
	}
	return t.Reference().String()
}

// storedHash reads the column request_hash. An older row has the whole digest, of which a Hash is the start.
type storedHash transfer.Hash

// ScanBytes implements pgtype.BytesScanner.
func (h *storedHash) ScanBytes(stored []byte) error {
	copy(h[:], stored)
	return nil
}
