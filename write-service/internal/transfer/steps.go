package transfer

import (
	"slices"

	"github.com/go-json-experiment/json"
)

// straightThrough is the steps of most transfers. They are stored as NULL, which
// spares a gigabyte in every 20 million.
var straightThrough = []Step{{To: Received}, {To: Validated}, {To: Posted}}

// StepsColumn returns the value of the column steps.
func (t Transfer) StepsColumn() any {
	if slices.Equal(t.Steps, straightThrough) {
		return nil
	}
	return t.Steps
}

// StoredSteps reads the column steps.
type StoredSteps []Step

// ScanBytes implements pgtype.BytesScanner.
func (s *StoredSteps) ScanBytes(stored []byte) error {
	if stored == nil {
		*s = slices.Clone(straightThrough)
		return nil
	}
	return json.Unmarshal(stored, s)
}
