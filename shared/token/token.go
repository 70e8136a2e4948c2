// Package token signs and verifies session tokens: JSON Web Tokens under an
// Ed25519 key. Verifying needs only the public key, so the read service cannot
// mint a token.
package token

import (
	"crypto/ed25519"
	"crypto/sha256"
	"fmt"
	"time"

	"github.com/golang-jwt/jwt/v5"
	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/keyfile"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/ratelimit"
)

// Why a caller is not signed in.
var (
	ErrInvalid        = problem.New(problem.Unauthenticated, "invalid_token", "Send a token from this bank as Authorization: Bearer.")
	ErrExpired        = problem.New(problem.Unauthenticated, "token_expired", "The token has expired. Sign in again.")
	ErrSessionRevoked = problem.New(problem.Unauthenticated, "session_revoked", "The session was signed out. Sign in again.")
	ErrDeviceRevoked  = problem.New(problem.Unauthenticated, "device_revoked", "The device is no longer enrolled.")
)

// Session is what a token vouches for. Whether the session or its device has
// been revoked since is for each service to check.
type Session struct {
	ID        id.Session
	Customer  id.Customer
	Device    id.Device
	ExpiresAt time.Time

	RiskSignals []string            // what the app said about itself when it signed in
	Requests    ratelimit.Allowance // the customer's; here, so that no service has to look it up
}

const issuer = "wonjang"

// KeyName is what both services call the keys of tokens.
const KeyName = "token"

type claims struct {
	jwt.RegisteredClaims
	Customer id.Customer `json:"sub"`
	Session  id.Session  `json:"sid"`
	Device   id.Device   `json:"did"`

	RiskSignals []string      `json:"risk,omitempty"`
	Burst       int           `json:"burst,omitempty"`
	Every       time.Duration `json:"every,omitempty"`
}

// Sign returns the token of a session.
func Sign(key ed25519.PrivateKey, s Session) (string, error) {
	signed, err := jwt.NewWithClaims(jwt.SigningMethodEdDSA, claims{
		RegisteredClaims: jwt.RegisteredClaims{Issuer: issuer, ExpiresAt: jwt.NewNumericDate(s.ExpiresAt)},
		Customer:         s.Customer,
		Session:          s.ID,
		Device:           s.Device,
		RiskSignals:      s.RiskSignals,
		Burst:            s.Requests.Burst,
		Every:            s.Requests.Every,
	}).SignedString(key)
	if err != nil {
		return "", fmt.Errorf("sign token: %w", err)
	}
	return signed, nil
}

// rememberedTokens bounds the verifier's memory to about 30 MB.
const rememberedTokens = 100_000

// Verifier checks tokens. A signature costs more than the rest of a balance
// read, so the verifier remembers those that it has checked.
type Verifier struct {
	keys     *keyfile.File
	verified *lru.Cache[[sha256.Size]byte, verified]
}

type verified struct {
	session Session
	key     string // the id of the key that signed it
}

// NewVerifier returns a verifier of tokens signed by any key that a file accepts at the time.
func NewVerifier(keys *keyfile.File) *Verifier {
	cache, _ := lru.New[[sha256.Size]byte, verified](rememberedTokens) // fails only on a size below 1
	return &Verifier{keys: keys, verified: cache}
}

// Verify returns a token's session, or ErrInvalid, or ErrExpired.
func (v *Verifier) Verify(token string, now time.Time) (Session, error) {
	digest, ring := sha256.Sum256([]byte(token)), v.keys.Ring()
	found, known := v.verified.Peek(digest) // the oldest is forgotten first, since it is the first to expire
	if !known {
		if found, known = verify(ring, token); known {
			v.verified.Add(digest, found)
		}
	}
	switch {
	case !known || !ring.Accepts(found.key):
		return Session{}, ErrInvalid
	case !now.Before(found.session.ExpiresAt):
		return Session{}, ErrExpired
	}
	return found.session, nil
}

// verify tries each accepted key in turn. The active one is first, and has signed nearly every token.
func verify(ring keyfile.Ring, token string) (verified, bool) {
	for _, key := range ring.Accepted() {
		var c claims
		_, err := jwt.ParseWithClaims(token, &c, func(*jwt.Token) (any, error) { return key.Public, nil },
			jwt.WithValidMethods([]string{jwt.SigningMethodEdDSA.Alg()}),
			jwt.WithStrictDecoding(),
			jwt.WithoutClaimsValidation()) // expiry is judged by the caller, for remembered tokens too
		if err == nil && c.Issuer == issuer && c.ExpiresAt != nil {
			return verified{key: key.ID, session: Session{
				ID: c.Session, Customer: c.Customer, Device: c.Device, ExpiresAt: c.ExpiresAt.Time,
				RiskSignals: c.RiskSignals, Requests: ratelimit.Allowance{Burst: c.Burst, Every: c.Every},
			}}, true
		}
	}
	return verified{}, false
}
