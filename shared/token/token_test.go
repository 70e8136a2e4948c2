package token_test

import (
	"crypto/ed25519"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/keyfile"
	"github.com/wonjang/wonjang/shared/ratelimit"
	"github.com/wonjang/wonjang/shared/token"
)

func TestARememberedTokenStillExpires(t *testing.T) {
	t.Parallel()
	public, private, _ := ed25519.GenerateKey(nil)
	session := token.Session{
		ID: id.New[id.Session](), Customer: id.New[id.Customer](), Device: id.New[id.Device](),
		ExpiresAt: time.Unix(2_000_000_000, 0), Requests: ratelimit.Allowance{Burst: 5, Every: time.Second},
	}
	signed, err := token.Sign(private, session)
	require.NoError(t, err)
	verifier := token.NewVerifier(keyfile.Fixed(keyfile.OfPublic(public)))

	got, err := verifier.Verify(signed, session.ExpiresAt.Add(-time.Second))
	require.NoError(t, err)
	require.Equal(t, session, got)

	_, err = verifier.Verify(signed, session.ExpiresAt)
	require.ErrorIs(t, err, token.ErrExpired)
}

// Tokens that are in customers' hands during an upgrade were made by the library.
func TestATokenIsWhatAJWTLibraryMakesAndReads(t *testing.T) {
	t.Parallel()
	public, private, _ := ed25519.GenerateKey(nil)
	session := token.Session{
		ID: id.New[id.Session](), Customer: id.New[id.Customer](), Device: id.New[id.Device](), ExpiresAt: time.Unix(4_000_000_000, 0),
		RiskSignals: []string{"rooted", "<원장>"}, Requests: ratelimit.Allowance{Burst: 50, Every: 100 * time.Millisecond},
	}
	claims := jwt.MapClaims{
		"iss": "wonjang", "exp": 4e9, "sub": session.Customer.String(), "sid": session.ID.String(), "did": session.Device.String(),
		"risk": []any{"rooted", "<원장>"}, "burst": 50.0, "every": 1e8,
	}
	theirs, err := jwt.NewWithClaims(jwt.SigningMethodEdDSA, claims).SignedString(private)
	require.NoError(t, err)
	verifier := token.NewVerifier(keyfile.Fixed(keyfile.OfPublic(public)))
	for _, sight := range []string{"new", "remembered"} {
		got, err := verifier.Verify(theirs, time.Now())
		require.NoError(t, err, sight)
		require.Equal(t, session, got, sight)
	}

	ours, err := token.Sign(private, session)
	require.NoError(t, err)
	parsed, err := jwt.Parse(ours, func(*jwt.Token) (any, error) { return public, nil }, jwt.WithStrictDecoding())
	require.NoError(t, err)
	require.Equal(t, claims, parsed.Claims)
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
	genuine := sign(jwt.SigningMethodEdDSA, private, good)
	_, err := token.NewVerifier(keyfile.Fixed(keyfile.OfPublic(public))).Verify(genuine, time.Now())
	require.NoError(t, err)
	last := len(genuine) - 1
	longer := sign(jwt.SigningMethodEdDSA, private, jwt.MapClaims{"iss": "wonjang", "exp": 4e9})

	for name, forged := range map[string]string{
		"empty":                 "",
		"another key":           sign(jwt.SigningMethodEdDSA, stranger, good),
		"another's signature":   longer[:strings.LastIndex(longer, ".")] + genuine[strings.LastIndex(genuine, "."):],
		"cut short":             genuine[:last],
		"a fourth part":         genuine + ".",
		"a spare bit set":       genuine[:last] + string(genuine[last]+1),
		"a line break":          genuine[:last] + "\n" + genuine[last:],
		"unsigned":              sign(jwt.SigningMethodNone, jwt.UnsafeAllowNoneSignatureType, good),
		"HMAC under public key": sign(jwt.SigningMethodHS256, []byte(public), good),
		"no expiry":             sign(jwt.SigningMethodEdDSA, private, jwt.MapClaims{"iss": "wonjang"}),
		"another issuer":        sign(jwt.SigningMethodEdDSA, private, jwt.MapClaims{"iss": "x", "exp": good["exp"]}),
	} {
		_, err := token.NewVerifier(keyfile.Fixed(keyfile.OfPublic(public))).Verify(forged, time.Now())
		require.ErrorIs(t, err, token.ErrInvalid, name)
	}
}

func TestARememberedTokenIsRefusedOnceItsKeyIsRetired(t *testing.T) {
	t.Parallel()
	_, old, _ := ed25519.GenerateKey(nil)
	_, fresh, _ := ed25519.GenerateKey(nil)
	ring, err := keyfile.RingOf(keyfile.OfPrivate(old)).Add(keyfile.OfPrivate(fresh))
	require.NoError(t, err)
	path := filepath.Join(t.TempDir(), "public.pem")
	require.NoError(t, os.WriteFile(path, keyfile.PublicPEM.Write(ring), 0o600))
	keys, err := keyfile.Open(token.KeyName, path, keyfile.PublicPEM)
	require.NoError(t, err)
	go keys.Watch(t.Context(), slog.New(slog.DiscardHandler))
	verifier, session := token.NewVerifier(keys), token.Session{
		ID: id.New[id.Session](), Customer: id.New[id.Customer](), Device: id.New[id.Device](), ExpiresAt: time.Now().Add(time.Hour),
	}
	verify := func(key ed25519.PrivateKey) error {
		signed, err := token.Sign(key, session) // the same token each time
		require.NoError(t, err)
		_, err = verifier.Verify(signed, time.Now())
		return err
	}
	require.NoError(t, verify(old))
	require.NoError(t, verify(fresh), "another instance may have activated it already")

	ring, err = ring.Activate("")
	require.NoError(t, err)
	ring, err = ring.Retire("", 0)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(path, keyfile.PublicPEM.Write(ring), 0o600))
	require.Eventually(t, func() bool { return keys.Ring().Step == ring.Step }, time.Minute, 20*time.Millisecond)

	require.ErrorIs(t, verify(old), token.ErrInvalid)
	require.NoError(t, verify(fresh))
}
