package token

import (
	"crypto/ed25519"
	"time"

	"github.com/wonjang/wonjang/shared/ratelimit"
)

// Door is the way into a customer API: a good token, and not too often.
type Door struct {
	tokens   *Verifier
	requests *ratelimit.Limiter[[16]byte] // by the id of a customer, or of a device
}

// NewDoor returns a door for tokens signed by key's private half.
func NewDoor(key ed25519.PublicKey) Door {
	return Door{NewVerifier(key), ratelimit.NewLimiter[[16]byte]("Too many requests. Wait, and send the same one again.")}
}

// Admit returns a token's session, and counts the request against its customer.
func (d Door) Admit(token string) (Session, error) {
	return d.admit(token, func(s Session) [16]byte { return s.Customer })
}

// AdmitUrgent counts the request against its device alone. A thief who uses up a
// customer's allowance then cannot keep them from cancelling or revoking.
func (d Door) AdmitUrgent(token string) (Session, error) {
	return d.admit(token, func(s Session) [16]byte { return s.Device })
}

func (d Door) admit(token string, counted func(Session) [16]byte) (Session, error) {
	now := time.Now()
	session, err := d.tokens.Verify(token, now)
	if err != nil {
		return Session{}, err
	}
	return session, d.requests.Take(counted(session), session.Requests, now)
}
