package ratelimit

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestAnAllowanceThatWasUsedInTheFutureIsWhole(t *testing.T) {
	now := time.Now()
	after, wait := Allowance{Burst: 2, Every: time.Minute}.Take(new(now.Add(9*time.Hour)), now)
	assert.Zero(t, wait)
	assert.Equal(t, now.Add(time.Minute), *after)
}
