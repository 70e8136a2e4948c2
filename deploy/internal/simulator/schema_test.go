package simulator_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/deploy/internal/simulator"
	"github.com/wonjang/wonjang/deploy/testbed"
)

// Not parallel: a child that is forked holds other tests' listeners open for a moment.
func TestMessagesPassTheirSchemas(t *testing.T) {
	samples := simulator.Samples(t)
	require.Len(t, samples, 5)
	for message, documents := range samples {
		for _, document := range documents {
			testbed.ValidateISO20022(t, message, []byte(document))
		}
	}
}
