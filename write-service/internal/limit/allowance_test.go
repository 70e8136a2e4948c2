package limit_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/wonjang/wonjang/write-service/internal/limit"
)

func TestAnAllowanceComesBackOneAtATimeAndDoesNotPileUp(t *testing.T) {
	allowance, start := limit.Allowance{Burst: 2, Every: time.Minute}, time.Unix(1_800_000_000, 0)
	var state *time.Time

	for _, step := range []struct{ second, wait time.Duration }{
		{0, 0}, {0, 0}, {0, 60}, {45, 15}, {60, 0}, {60, 60}, {9000, 0}, {9000, 0}, {9000, 60},
	} {
		var wait time.Duration
		state, wait = allowance.Take(state, start.Add(step.second*time.Second))
		assert.Equal(t, step.wait*time.Second, wait, "at %d s", step.second)
	}
}

func TestUsageIsGivenBackOnlyToItsOwnDay(t *testing.T) {
	today := limit.DayOf(time.Unix(1_800_000_000, 0))
	used := limit.Usage{Day: today, Amount: 500}

	assert.Equal(t, limit.Usage{Day: today, Amount: 200}, used.GiveBack(300, today))
	assert.Equal(t, used, used.GiveBack(300, today.AddDate(0, 0, -1)))
}
