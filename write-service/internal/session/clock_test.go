package session

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestAChallengeFromAClockThatWasAheadIsNotCurrent(t *testing.T) {
	now := time.Now()
	assert.True(t, challenge{expiresAt: now.Add(challengeLasts + time.Second)}.current(now))
	assert.False(t, challenge{expiresAt: now.Add(9 * time.Hour)}.current(now))
}
