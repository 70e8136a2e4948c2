package token

import (
	"crypto/ed25519"
	"errors"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/ratelimit"
)

const tooMany = "Too many requests. Wait, and send the same one again."

// Door is the way into a customer API: a good token, and not too often.
//
// Only the work behind the door can tell whether a token was revoked, and a request
// that fails may never get that far. So a failed request is counted against its own
// session, and a token that no longer counts can use up nothing but its own allowance.
type Door struct {
	tokens   *Verifier
	requests *ratelimit.Limiter[[16]byte] // by the id of a customer, or of a device
	failures *ratelimit.Limiter[failing]
	revoked  *lru.Cache[id.Session, error]
}

// failing is a session's failed requests of one kind, named by whom they were first counted against.
type failing struct {
	session id.Session
	counted [16]byte
}

// NewDoor returns a door for tokens signed by key's private half.
func NewDoor(key ed25519.PublicKey) Door {
	revoked, _ := lru.New[id.Session, error](rememberedTokens) // fails only on a size below 1
	return Door{NewVerifier(key), ratelimit.NewLimiter[[16]byte](tooMany), ratelimit.NewLimiter[failing](tooMany), revoked}
}

// Admit does work for a token's session, and counts the request against its customer.
func (d Door) Admit(token string, work func(Session) error) error {
	return d.admit(token, func(s Session) [16]byte { return s.Customer }, work)
}

// AdmitUrgent counts the request against its device alone. A thief who uses up a
// customer's allowance then cannot keep them from cancelling or revoking.
func (d Door) AdmitUrgent(token string, work func(Session) error) error {
	return d.admit(token, func(s Session) [16]byte { return s.Device }, work)
}

// verify calls no token good or expired while the time is in doubt.
func (d Door) verify(token string) (Session, error) {
	now, doubt := clock.Trusted()
	session, err := d.tokens.Verify(token, now)
	if doubt != nil && !errors.Is(err, ErrInvalid) {
		return Session{}, doubt
	}
	return session, err
}

func (d Door) admit(token string, countedAgainst func(Session) [16]byte, work func(Session) error) error {
	session, err := d.verify(token)
	if err != nil {
		return err
	}
	now := time.Now() // for its monotonic reading
	if why, known := d.revoked.Peek(session.ID); known {
		return why
	}
	own := failing{session.ID, countedAgainst(session)}
	if err := d.failures.Check(own, session.Requests, now); err != nil {
		return err
	}
	if err := d.requests.Take(own.counted, session.Requests, now); err != nil {
		return err
	}
	if err = work(session); err == nil {
		return nil
	}
	d.requests.GiveBack(own.counted, session.Requests)
	_ = d.failures.Take(own, session.Requests, now) // if none is left, the next request is refused
	if errors.Is(err, ErrDeviceRevoked) || errors.Is(err, ErrSessionRevoked) {
		d.revoked.Add(session.ID, err)
	}
	return err
}
