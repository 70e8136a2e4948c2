// Package token signs and verifies session tokens: JSON Web Tokens under an
// Ed25519 key. Verifying needs only the public key, so the read service cannot
// mint a token.
package token

import (
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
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

// encoding refuses a last character with spare bits set, so that a token has one spelling.
var encoding = base64.RawURLEncoding.Strict()

// header starts every token. None other is accepted, so a token has no say in how it is checked.
var header = encoding.EncodeToString([]byte(`{"alg":"EdDSA","typ":"JWT"}`)) + "."

type claims struct {
	Issuer    string      `json:"iss"`
	ExpiresAt int64       `json:"exp"` // in seconds since 1970
	Customer  id.Customer `json:"sub"`
	Session   id.Session  `json:"sid"`
	Device    id.Device   `json:"did"`

	RiskSignals []string `json:"risk,omitempty"`
	Burst       int      `json:"burst,omitzero"`
	Every       int64    `json:"every,omitzero"` // in nanoseconds
}

// Sign returns the token of a session.
func Sign(key ed25519.PrivateKey, s Session) (string, error) {
	payload, err := json.Marshal(claims{
		Issuer: issuer, ExpiresAt: s.ExpiresAt.Unix(), Customer: s.Customer, Session: s.ID, Device: s.Device,
		RiskSignals: s.RiskSignals, Burst: s.Requests.Burst, Every: int64(s.Requests.Every),
	})
	if err != nil {
		return "", fmt.Errorf("sign token: %w", err)
	}
	signed := encoding.AppendEncode([]byte(header), payload)
	return string(signed) + "." + encoding.EncodeToString(ed25519.Sign(key, signed)), nil
}

// rememberedTokens bounds the verifier's memory to about 30 MB.
const rememberedTokens = 100_000

// Verifier checks tokens. A signature costs nearly as much as the rest of a balance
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
// The claims are not read until the signature is known to be good.
func verify(ring keyfile.Ring, token string) (verified, bool) {
	rest, hasHeader := strings.CutPrefix(token, header)
	payload, signatureText, _ := strings.Cut(rest, ".")
	if !hasHeader || len(signatureText) != encoding.EncodedLen(ed25519.SignatureSize) {
		return verified{}, false
	}
	signature, err := encoding.DecodeString(signatureText)
	if err != nil {
		return verified{}, false
	}
	for _, key := range ring.Keys {
		if ring.Accepts(key.ID) && signedBy(key.Public, []byte(token[:len(header)+len(payload)]), signature) {
			session, readable := readClaims(payload)
			return verified{session, key.ID}, readable
		}
	}
	return verified{}, false
}

func readClaims(payload string) (Session, bool) {
	var c claims
	text, err := encoding.DecodeString(payload)
	if err != nil || json.Unmarshal(text, &c) != nil || c.Issuer != issuer || c.ExpiresAt == 0 {
		return Session{}, false
	}
	return Session{
		ID: c.Session, Customer: c.Customer, Device: c.Device, ExpiresAt: time.Unix(c.ExpiresAt, 0),
		RiskSignals: c.RiskSignals, Requests: ratelimit.Allowance{Burst: c.Burst, Every: time.Duration(c.Every)},
	}, true
}
