package clock

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestUptimeIsTheKernelsBetweenSamples(t *testing.T) {
	t.Parallel()
	for started := time.Now(); time.Since(started) < 5*sampleLasts; {
		before, got, after := askUptime(), uptime(), askUptime()
		require.GreaterOrEqual(t, got, before-2*sampleError)
		require.LessOrEqual(t, got, after+2*sampleError)
	}
	assert.True(t, unbroken(time.Millisecond, time.Millisecond))
	assert.False(t, unbroken(time.Millisecond, time.Hour), "the machine was suspended")
	assert.False(t, unbroken(time.Millisecond, -time.Hour), "it was suspended, and its clock set back")
	assert.False(t, unbroken(time.Second, time.Second))
}
