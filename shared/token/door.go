package token

import (
	"crypto/ed25519"
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/ratelimit"
)

// Door is the way into a customer API: a good token, and not too often.
type Door struct {
	tokens   *Verifier
	requests *ratelimit.Limiter[id.Customer]
}

// NewDoor returns a door for tokens signed by key's private half.
func NewDoor(key ed25519.PublicKey) Door {
	return Door{NewVerifier(key), ratelimit.NewLimiter[id.Customer]("Too many requests. Wait, and send the same one again.")}
}

// Admit returns a token's session, and counts the request against its customer.
func (d Door) Admit(token string) (Session, error) {
	now := time.Now()
	session, err := d.tokens.Verify(token, now)
	if err != nil {
		return Session{}, err
	}
	return session, d.requests.Take(session.Customer, session.Requests, now)
}
