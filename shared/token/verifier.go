package token

import (
	"crypto/ed25519"
	"crypto/sha256"
	"slices"
	"sync"
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/keyfile"
	"github.com/wonjang/wonjang/shared/ratelimit"
	"github.com/wonjang/wonjang/shared/recent"
)

// rememberedTokens bounds the verifier's memory to about 20 MB.
const rememberedTokens = 50_000

// Verifier checks tokens. A signature costs nearly as much as the rest of a balance
// read, so the verifier remembers those that it has checked.
type Verifier struct {
	keys *keyfile.File

	mu       sync.Mutex
	verified *recent.Map[[sha256.Size]byte, verified]
}

// verified is what a token with a good signature said. It has no pointers, for the garbage collector's sake.
type verified struct {
	signer    [ed25519.PublicKeySize]byte
	session   id.Session
	customer  id.Customer
	device    id.Device
	expiresAt int64 // in seconds since 1970
	requests  ratelimit.Allowance
	signalled bool // it has risk signals, as few do, and they have to be read from the token again
}

// NewVerifier returns a verifier of tokens signed by any key that a file accepts at the time.
func NewVerifier(keys *keyfile.File) *Verifier {
	return &Verifier{keys: keys, verified: recent.New[[sha256.Size]byte, verified](rememberedTokens)}
}

// Verify returns a token's session, or ErrInvalid, or ErrExpired.
func (v *Verifier) Verify(token string, now time.Time) (Session, error) {
	ring := v.keys.Ring()
	found, genuine := v.recallOrVerify(ring, token)
	if !genuine || !slices.ContainsFunc(ring.Keys, func(key keyfile.Key) bool {
		return key.State != keyfile.Retired && slices.Equal(key.Public, found.signer[:])
	}) {
		return Session{}, ErrInvalid
	}
	session := Session{ID: found.session, Customer: found.customer, Device: found.device, ExpiresAt: time.Unix(found.expiresAt, 0), Requests: found.requests}
	if !now.Before(session.ExpiresAt) {
		return Session{}, ErrExpired
	}
	if found.signalled {
		payload, _, _ := split(token)
		session, _ = readClaims(payload) // which has succeeded before
	}
	return session, nil
}

func (v *Verifier) recallOrVerify(ring keyfile.Ring, token string) (verified, bool) {
	digest := sha256.Sum256([]byte(token))
	v.mu.Lock()
	found, known := v.verified.Get(digest)
	v.mu.Unlock()
	if known {
		return found, true
	}
	if found, known = verify(ring, token); known {
		v.mu.Lock()
		defer v.mu.Unlock()
		v.verified.Put(digest, found)
	}
	return found, known
}

// verify tries each accepted key in turn. The active one is first, and has signed nearly every token.
func verify(ring keyfile.Ring, token string) (verified, bool) {
	payload, signature, ok := split(token)
	if !ok {
		return verified{}, false
	}
	for _, key := range ring.Keys {
		if key.State != keyfile.Retired && signedBy(key.Public, []byte(token[:len(header)+len(payload)]), signature) {
			s, readable := readClaims(payload)
			return verified{
				signer: [ed25519.PublicKeySize]byte(key.Public), session: s.ID, customer: s.Customer, device: s.Device,
				expiresAt: s.ExpiresAt.Unix(), requests: s.Requests, signalled: len(s.RiskSignals) > 0,
			}, readable
		}
	}
	return verified{}, false
}
