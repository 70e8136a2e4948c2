package session

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestAChallengeFromAClockThatWasAheadIsNotCurrent(t *testing.T) {
	now := time.Now()
	assert.True(t, challenge{expiresAt: now.Add(challengeLasts + time.Second)}.validAt(now))
	assert.False(t, challenge{expiresAt: now.Add(9 * time.Hour)}.validAt(now))
}
