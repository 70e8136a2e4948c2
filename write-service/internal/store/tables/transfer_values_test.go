package tables

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
)

func TestOnlyTheUsualStepsAreStoredAsNull(t *testing.T) {
	t.Parallel()
	later := time.Date(2026, 8, 16, 9, 0, 0, 0, time.UTC)
	for i, steps := range [][]transfer.Step{
		{{To: transfer.Received}, {To: transfer.Validated}, {To: transfer.Posted}},
		{{To: transfer.Received}, {To: transfer.Validated}, {To: transfer.Posted, At: later}},
		{{To: transfer.Received}, {To: transfer.Validated}, {To: transfer.Posted, Reason: transfer.Corrected}},
		{{To: transfer.Received}, {To: transfer.Validated}, {To: transfer.Posted}, {To: transfer.Reversed, At: later}},
		{{To: transfer.Received}, {To: transfer.Validated}, {To: transfer.Reserved}},
	} {
		var stored []byte
		if column := stepsOf(&transfer.Transfer{Steps: steps}); column != nil {
			stored, _ = json.Marshal(column) // as pgx does
		}
		assert.Equal(t, i == 0, stored == nil, steps)
		var read Steps
		require.NoError(t, read.ScanBytes(stored))
		assert.Equal(t, steps, []transfer.Step(read))
	}
}
