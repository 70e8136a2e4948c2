package limit_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/wonjang/wonjang/write-service/internal/domain/limit"
)

func TestUsageFromDaysAheadIsDroppedAndTomorrowsCounts(t *testing.T) {
	now := time.Date(2026, 8, 16, 1, 0, 0, 0, time.UTC)
	usedOn := func(day int) limit.Usage {
		return limit.Usage{Day: time.Date(2026, 8, day, 0, 0, 0, 0, time.UTC), Amount: 100}
	}
	assert.EqualValues(t, 100, usedOn(17).At(now).Amount)
	assert.Zero(t, usedOn(18).At(now).Amount)
}
