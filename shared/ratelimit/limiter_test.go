package ratelimit

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnOlderCountThatIsHeardLastGivesNoAllowanceBack(t *testing.T) {
	limiter, now := NewLimiter[string](nil, "test", "Too many."), time.Now()
	allowance := Allowance{Burst: 50, Every: time.Hour}

	limiter.learn("caller", allowance, now, count{owed: 50 * time.Hour, serial: 2})
	limiter.learn("caller", allowance, now, count{owed: 4 * time.Hour, serial: 1})
	limiter.learn("caller", allowance, now, count{}) // Redis failed
	require.Error(t, limiter.Check("caller", allowance, now))

	limiter.learn("caller", allowance, now, count{owed: 4 * time.Hour, serial: 3})
	assert.NoError(t, limiter.Check("caller", allowance, now), "a newer count may be lower, since uses are given back")
}
