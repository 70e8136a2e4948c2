package calendar_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/write-service/internal/platform/calendar"
)

func TestTheDayTurnsAtMidnightInSeoul(t *testing.T) {
	t.Parallel()
	for instant, want := range map[string]string{
		"2026-08-16T14:59:59.999999Z": "2026-08-16",
		"2026-08-16T15:00:00Z":        "2026-08-17",
		"2026-08-17T00:00:00+09:00":   "2026-08-17",
		"2026-08-16T08:00:00-07:00":   "2026-08-17",
		"2026-08-17T00:00:00Z":        "2026-08-17",
		"2026-12-31T15:00:00Z":        "2027-01-01",
		"2028-02-28T15:00:00Z":        "2028-02-29",
	} {
		at, err := time.Parse(time.RFC3339Nano, instant)
		require.NoError(t, err)
		assert.Equal(t, want+"T00:00:00Z", calendar.DayOf(at).Format(time.RFC3339Nano), instant)
	}
}
