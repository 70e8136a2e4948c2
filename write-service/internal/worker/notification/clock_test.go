package notification

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/write-service/internal/store/outbox"
)

func TestWhatAWrongClockLeftInTheFutureIsBroughtBack(t *testing.T) {
	s := setup(t)
	s.firstTry(503, s.owing(1)...)
	s.bundle(s.owing(1)...)
	s.exec(`UPDATE notification_queue SET due_at = now() + CASE kind WHEN $1 THEN interval '9 hours' ELSE interval '37 minutes' END`, string(Revoked))
	s.exec(`UPDATE notification_bundles SET due_at = now() + interval '9 hours' WHERE status = 'pending';
		INSERT INTO notified_periods VALUES (1, now() - interval '1 hour', now() + interval '9 hours', 0, 1)`)

	require.NoError(t, s.rescheduleStranded(t.Context(), Backoff{time.Second, 30 * time.Minute}.longest()))
	_, err := outbox.NewEpoch(t.Context(), s.pool, 0)
	require.NoError(t, err)

	due, err := s.claim(t.Context(), 10, time.Minute)
	require.NoError(t, err)
	require.Len(t, due, 1)
	assert.Equal(t, Revoked, due[0].id.Kind)
	bundles, err := s.claimBundles(t.Context(), false, 10, nil)
	require.NoError(t, err)
	assert.Len(t, bundles, 1)
	fresh := s.owingAt(1, time.Now().Add(time.Second))
	assert.Equal(t, idsOf(fresh), s.missing(fresh...))
}
