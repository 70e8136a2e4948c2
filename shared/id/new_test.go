package id

import (
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
)

func TestANewIDIsAVersion7UUIDOfItsTime(t *testing.T) {
	made := uuid.UUID(New[Transfer]())
	assert.EqualValues(t, 7, made.Version())
	assert.Equal(t, uuid.RFC4122, made.Variant())
	assert.WithinDuration(t, time.Now(), time.Unix(made.Time().UnixTime()), time.Minute)
}

func TestIDsRiseThroughASmallStepBackAndFollowALargeOne(t *testing.T) {
	var s sequence
	now := time.Now()
	first := s.next(now)
	assert.Equal(t, first+1, s.next(now))
	assert.Equal(t, first+2, s.next(now.Add(-time.Second)))
	assert.Equal(t, tickOf(now.Add(-time.Hour)), s.next(now.Add(-time.Hour)))
}
