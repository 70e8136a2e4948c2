package customer_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/token"
	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
)

var now = time.Date(2026, 8, 16, 9, 0, 0, 0, time.UTC)

func newDevice() customer.Device {
	return customer.Device{ID: id.New[id.Device](), Customer: id.New[id.Customer](), Version: 1}
}

func signIn(d customer.Device) token.Session {
	return token.Session{ID: id.New[id.Session](), Customer: d.Customer, Device: d.ID, ExpiresAt: now.Add(15 * time.Minute)}
}

func TestAdmits(t *testing.T) {
	t.Parallel()
	device := newDevice()
	session, other := signIn(device), signIn(device)
	for name, c := range map[string]struct {
		device  customer.Device
		version int64
		want    error
	}{
		"enrolled":           {device, 1, nil},
		"someone else's":     {newDevice(), 1, token.ErrInvalid},
		"revoked":            {device.Revoke(), 2, token.ErrDeviceRevoked},
		"revoked twice":      {device.Revoke().Revoke(), 2, token.ErrDeviceRevoked},
		"signed out":         {device.RevokeSession(session, now), 2, token.ErrSessionRevoked},
		"another signed out": {device.RevokeSession(other, now), 2, nil},
		"both signed out":    {device.RevokeSession(session, now).RevokeSession(other, now), 3, token.ErrSessionRevoked},
	} {
		require.ErrorIs(t, c.device.Admits(session), c.want, name)
		assert.Equal(t, c.version, c.device.Version, name)
	}
}

func TestARevokedSessionIsKeptUntilEveryClockHasSeenItExpire(t *testing.T) {
	t.Parallel()
	device := newDevice()
	old, next := signIn(device), signIn(device)
	device = device.RevokeSession(old, now)

	assert.Contains(t, device.RevokeSession(next, old.ExpiresAt.Add(59*time.Minute)).RevokedSessions, old.ID)
	assert.NotContains(t, device.RevokeSession(next, old.ExpiresAt.Add(time.Hour)).RevokedSessions, old.ID)
	assert.Equal(t, map[id.Session]time.Time{old.ID: old.ExpiresAt}, device.RevokedSessions, "the original is left alone")
}
