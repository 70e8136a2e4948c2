package routing_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/wonjang/wonjang/write-service/internal/domain/routing"
)

func TestPausesGrowToTheirCapAndAreJittered(t *testing.T) {
	budget := routing.Inquiries{FirstPause: time.Second, LongestPause: time.Minute}

	for waited, most := range map[time.Duration]time.Duration{-time.Hour: time.Second, 20 * time.Second: 10 * time.Second, time.Hour: time.Minute} {
		pauses := map[time.Duration]bool{}
		for range 100 {
			pause := budget.Pause(waited)
			assert.True(t, most*3/4 <= pause && pause <= most, "%s after %s", pause, waited)
			pauses[pause] = true
		}
		assert.Greater(t, len(pauses), 1)
	}
}
