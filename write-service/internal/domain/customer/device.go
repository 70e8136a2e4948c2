package customer

import (
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/token"
)

// Device is a phone that holds one of a customer's keys. It also lists its
// sessions that were signed out early, so one small record answers "is this
// token still good?", and signing in has nothing to publish.
type Device struct {
	ID              id.Device
	Customer        id.Customer
	Key             DeviceKey
	EnrolledBy      id.Device // whose signature let it in, or the zero id if staff did
	EnrolledAt      time.Time
	Revoked         bool
	RevokedSessions map[id.Session]time.Time // to the time at which the token expires
	Version         int64
}

// Admits returns nil if a session on d still counts.
func (d Device) Admits(session token.Session) error {
	if d.Customer != session.Customer {
		return token.ErrInvalid
	}
	if d.Revoked {
		return token.ErrDeviceRevoked
	}
	if _, revoked := d.RevokedSessions[session.ID]; revoked {
		return token.ErrSessionRevoked
	}
	return nil
}

// Revoke returns d unable to sign in, and with all its sessions ended.
func (d Device) Revoke() Device {
	if !d.Revoked {
		d.Revoked = true
		d.Version++
	}
	return d
}

// clockSkew keeps a revoked session listed for a while after its token expires,
// because a service judges expiry by a clock of its own.
const clockSkew = time.Hour

// RevokeSession returns d with one session ended, and with expired ones forgotten.
func (d Device) RevokeSession(session token.Session, now time.Time) Device {
	revoked := map[id.Session]time.Time{session.ID: session.ExpiresAt.UTC()}
	for other, expiry := range d.RevokedSessions {
		if now.Before(expiry.Add(clockSkew)) {
			revoked[other] = expiry
		}
	}
	d.RevokedSessions = revoked
	d.Version++
	return d
}
