package token

import (
	"errors"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/keyfile"
	"github.com/wonjang/wonjang/shared/ratelimit"
)

const (
	tooMany               = "Too many requests. Wait, and send the same one again."
	rememberedRevocations = 100_000
)

// Authenticator admits the requests to a customer API that have a valid token and are within
// their rate limit.
//
// Only the handler can tell whether a token was revoked, and a request that fails may never
// get that far. So a failed request is counted against its own session, not its customer,
// and a revoked token can use up nothing but its own allowance.
type Authenticator struct {
	tokens   *Verifier
	requests *ratelimit.Limiter[[16]byte] // by the id of a customer, or of a device
	failures *ratelimit.Limiter[failureKey]
	revoked  *lru.Cache[id.Session, error]
}

// failureKey names a session's failed requests. Its urgent ones are counted apart from the others.
type failureKey struct {
	session id.Session
	counted [16]byte // the customer or the device that they were first counted against
}

// NewAuthenticator returns an authenticator of tokens signed by any key that a file accepts.
func NewAuthenticator(keys *keyfile.File, rates *ratelimit.Shared) Authenticator {
	revoked, _ := lru.New[id.Session, error](rememberedRevocations) // fails only on a size below 1
	return Authenticator{
		tokens: NewVerifier(keys), revoked: revoked,
		requests: ratelimit.NewLimiter[[16]byte](rates, "requests", tooMany), failures: ratelimit.NewLimiter[failureKey](rates, "failures", tooMany),
	}
}

// Admit calls handle with a token's session, and counts the request against its customer.
func (a Authenticator) Admit(token string, handle func(Session) error) error {
	return a.admit(token, func(s Session) [16]byte { return s.Customer }, handle)
}

// AdmitUrgent is like Admit, but counts the request against its device alone. A thief who
// uses up a customer's allowance then cannot keep them from cancelling or revoking.
func (a Authenticator) AdmitUrgent(token string, handle func(Session) error) error {
	return a.admit(token, func(s Session) [16]byte { return s.Device }, handle)
}

// Recheck returns why a token that was admitted is no longer good, as when it has expired or its key has been withdrawn.
// It counts against no rate limit.
func (a Authenticator) Recheck(token string) error {
	_, err := a.verify(token)
	return err
}

// verify reports a signed token as neither good nor expired while the time is in doubt.
func (a Authenticator) verify(token string) (Session, error) {
	now, doubt := clock.Trusted()
	session, err := a.tokens.Verify(token, now)
	if doubt != nil && !errors.Is(err, ErrInvalid) {
		return Session{}, doubt
	}
	return session, err
}

func (a Authenticator) admit(token string, countedAgainst func(Session) [16]byte, handle func(Session) error) error {
	session, err := a.verify(token)
	if err != nil {
		return err
	}
	now := time.Now() // for its monotonic reading
	if why, known := a.revoked.Peek(session.ID); known {
		return why
	}
	own := failureKey{session.ID, countedAgainst(session)}
	if err := a.failures.Check(own, session.Requests, now); err != nil {
		return err
	}
	if err := a.requests.Take(own.counted, session.Requests, now); err != nil {
		return err
	}
	if err = handle(session); err == nil {
		return nil
	}
	a.requests.GiveBack(own.counted, session.Requests)
	a.failures.Charge(own, session.Requests, now) // if none is left, the next request is refused
	if errors.Is(err, ErrDeviceRevoked) || errors.Is(err, ErrSessionRevoked) {
		a.revoked.Add(session.ID, err)
	}
	return err
}
