package notification

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestANotificationThatAWrongClockPutOffIsBroughtBack(t *testing.T) {
	s := setup(t)
	s.queued(1)
	s.exec(`UPDATE notification_queue SET due_at = now() + CASE kind WHEN $1 THEN interval '9 hours' ELSE interval '37 minutes' END`, string(Sent))

	require.NoError(t, s.rescheduleStranded(t.Context(), Backoff{time.Second, 30 * time.Minute}.longest()))

	due, err := s.claim(t.Context(), 10, time.Minute)
	require.NoError(t, err)
	require.Len(t, due, 1)
	assert.Equal(t, Sent, due[0].id.Kind)
}
