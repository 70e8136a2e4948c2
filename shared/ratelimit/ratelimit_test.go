package ratelimit_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/ratelimit"
)

func TestAnAllowanceComesBackOneAtATimeAndDoesNotPileUp(t *testing.T) {
	allowance, start := ratelimit.Allowance{Burst: 2, Every: time.Minute}, time.Unix(1_800_000_000, 0)
	var state *time.Time

	for _, step := range []struct{ second, wait time.Duration }{
		{0, 0}, {0, 0}, {0, 60}, {45, 15}, {60, 0}, {60, 60}, {9000, 0}, {9000, 0}, {9000, 60},
	} {
		var wait time.Duration
		state, wait = allowance.Take(state, start.Add(step.second*time.Second))
		assert.Equal(t, step.wait*time.Second, wait, "at %d s", step.second)
	}
}

func TestEachCallerHasTheirOwnAllowance(t *testing.T) {
	limiter, now := ratelimit.NewLimiter[string](nil, "test", "Too many."), time.Unix(1_800_000_000, 0)
	allowance := ratelimit.Allowance{Burst: 1, Every: time.Minute}

	require.NoError(t, limiter.Take("a", allowance, now))
	require.NoError(t, limiter.Take("b", allowance, now))
	var refusal *problem.Error
	require.ErrorAs(t, limiter.Take("a", allowance, now.Add(20*time.Second)), &refusal)
	assert.Equal(t, 40*time.Second, refusal.RetryAfter)
	assert.NoError(t, limiter.Take("a", allowance, now.Add(time.Minute)), "a refusal uses nothing up")
}
