package transfer

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOnlyTheUsualStepsAreStoredAsNull(t *testing.T) {
	t.Parallel()
	later := time.Date(2026, 8, 16, 9, 0, 0, 0, time.UTC)
	for i, steps := range [][]Step{
		{{To: Received}, {To: Validated}, {To: Posted}},
		{{To: Received}, {To: Validated}, {To: Posted, At: later}},
		{{To: Received}, {To: Validated}, {To: Posted, Reason: Corrected}},
		{{To: Received}, {To: Validated}, {To: Posted}, {To: Reversed, At: later}},
		{{To: Received}, {To: Validated}, {To: Reserved}},
	} {
		var stored []byte
		if column := (Transfer{Steps: steps}).StepsColumn(); column != nil {
			stored, _ = json.Marshal(column) // as pgx does
		}
		assert.Equal(t, i == 0, stored == nil, steps)
		var read StoredSteps
		require.NoError(t, read.ScanBytes(stored))
		assert.Equal(t, steps, []Step(read))
	}
}
