package limit_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/domain/limit"
	"github.com/wonjang/wonjang/write-service/internal/platform/calendar"
)

func TestTake(t *testing.T) {
	t.Parallel()
	const most = money.MaxAmount
	on := func(day int, amount money.Amount) limit.Usage {
		return limit.Usage{Day: time.Date(2026, 8, day, 0, 0, 0, 0, time.UTC), Amount: amount}
	}
	var (
		midnight   = time.Date(2026, 8, 16, 15, 0, 0, 0, time.UTC) // the 17th begins
		justBefore = midnight.Add(-time.Microsecond)
		usual      = limit.Limits{PerTransfer: 100, Daily: 250}
		exceeded   limit.Usage
	)
	for name, c := range map[string]struct {
		limits limit.Limits
		used   limit.Usage
		amount money.Amount
		at     time.Time
		want   limit.Usage
	}{
		"first ever, at the limit":        {usual, limit.Usage{}, 100, justBefore, on(16, 100)},
		"past the per-transfer limit":     {usual, on(16, 0), 101, justBefore, exceeded},
		"the rest of the day's":           {usual, on(16, 200), 50, justBefore, on(16, 250)},
		"past the daily limit":            {usual, on(16, 200), 51, justBefore, exceeded},
		"a new day":                       {usual, on(16, 250), 100, midnight, on(17, 100)},
		"lowered below what was used":     {usual, on(16, 900), 1, justBefore, exceeded},
		"a clock stepping back gains 0":   {usual, on(17, 250), 1, justBefore, exceeded},
		"and goes on with the later day":  {usual, on(17, 10), 1, justBefore, on(17, 11)},
		"a limit of zero stops all":       {limit.Limits{}, limit.Usage{}, 1, midnight, exceeded},
		"the largest amounts do not wrap": {limit.Limits{PerTransfer: most, Daily: most}, on(17, most), most, midnight, exceeded},
	} {
		got, err := c.limits.Take(c.used, c.amount, c.at)
		assert.Equal(t, c.want, got, name)
		if c.want == exceeded {
			require.ErrorIs(t, err, limit.ErrExceeded, name)
		} else {
			require.NoError(t, err, name)
		}
	}
}

func TestUsageIsGivenBackOnlyToItsOwnDay(t *testing.T) {
	today := calendar.DayOf(time.Unix(1_800_000_000, 0))
	used := limit.Usage{Day: today, Amount: 500}

	assert.Equal(t, limit.Usage{Day: today, Amount: 200}, used.GiveBack(300, today))
	assert.Equal(t, used, used.GiveBack(300, today.AddDate(0, 0, -1)))
}
