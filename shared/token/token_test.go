package token_test

import (
	"crypto/ed25519"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/token"
)

func TestARememberedTokenStillExpires(t *testing.T) {
	t.Parallel()
	public, private, _ := ed25519.GenerateKey(nil)
	session := token.Session{
		ID: id.New[id.Session](), Customer: id.New[id.Customer](), Device: id.New[id.Device](),
		ExpiresAt: time.Unix(2_000_000_000, 0),
	}
	signed, err := token.Sign(private, session)
	require.NoError(t, err)
	verifier := token.NewVerifier(public)

	got, err := verifier.Verify(signed, session.ExpiresAt.Add(-time.Second))
	require.NoError(t, err)
	require.Equal(t, session, got)

	_, err = verifier.Verify(signed, session.ExpiresAt)
	require.ErrorIs(t, err, token.ErrExpired)
}

func TestForgedTokensAreInvalid(t *testing.T) {
	t.Parallel()
	public, private, _ := ed25519.GenerateKey(nil)
	_, stranger, _ := ed25519.GenerateKey(nil)
	sign := func(method jwt.SigningMethod, key any, claims jwt.MapClaims) string {
		signed, err := jwt.NewWithClaims(method, claims).SignedString(key)
		require.NoError(t, err)
		return signed
	}
	good := jwt.MapClaims{"iss": "wonjang", "exp": time.Now().Add(time.Hour).Unix()}

	for name, forged := range map[string]string{
		"empty":                 "",
		"another key":           sign(jwt.SigningMethodEdDSA, stranger, good),
		"unsigned":              sign(jwt.SigningMethodNone, jwt.UnsafeAllowNoneSignatureType, good),
		"HMAC under public key": sign(jwt.SigningMethodHS256, []byte(public), good),
		"no expiry":             sign(jwt.SigningMethodEdDSA, private, jwt.MapClaims{"iss": "wonjang"}),
		"another issuer":        sign(jwt.SigningMethodEdDSA, private, jwt.MapClaims{"iss": "x", "exp": good["exp"]}),
	} {
		_, err := token.NewVerifier(public).Verify(forged, time.Now())
		require.ErrorIs(t, err, token.ErrInvalid, name)
	}
}
