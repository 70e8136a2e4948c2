// Package token signs and verifies session tokens: JSON Web Tokens under an
// Ed25519 key. Verifying needs only the public key, so the read service cannot
// mint a token.
package token

import (
	"crypto/ed25519"
	"encoding/base64"
	"fmt"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/wonjang/wonjang/shared/id"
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

// split returns the parts of a token that has the right form.
func split(token string) (payload string, signature []byte, ok bool) {
	rest, hasHeader := strings.CutPrefix(token, header)
	payload, text, _ := strings.Cut(rest, ".")
	if !hasHeader || len(text) != encoding.EncodedLen(ed25519.SignatureSize) {
		return "", nil, false
	}
	signature, err := encoding.DecodeString(text)
	return payload, signature, err == nil
}

// readClaims is only for a token whose signature is known to be good.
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
