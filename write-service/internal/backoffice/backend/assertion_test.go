package backend

import (
	"cmp"
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/shared/id"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func asPEM(kind string, der []byte) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}))
}

func publicHalf(key crypto.Signer) PublicKey { return must(x509.MarshalPKIXPublicKey(key.Public())) }

var (
	p256     = must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	rsa2048  = must(rsa.GenerateKey(rand.Reader, 2048))
	edwards  = ed25519.NewKeyFromSeed([]byte(rand.Text() + "------"))
	stranger = must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
)

func TestTheKeysThatPeopleHaveAreRead(t *testing.T) {
	t.Parallel()
	for want, key := range map[string]crypto.Signer{"P-256": p256, "RSA-2048": rsa2048, "Ed25519": edwards} {
		text := asPEM("PUBLIC KEY", publicHalf(key))
		for _, pasted := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(text, "\n", " "), strings.ReplaceAll(text, "\n", "")} {
			parsed, err := ParsePublicKey(pasted)
			require.NoError(t, err, pasted)
			assert.Equal(t, publicHalf(key), parsed)
			assert.Equal(t, want, parsed.Type())
		}
	}
	assert.Equal(t, publicHalf(rsa2048), must(ParsePublicKey(asPEM("RSA PUBLIC KEY", x509.MarshalPKCS1PublicKey(&rsa2048.PublicKey)))))

	for text, want := range map[string]error{
		"":                                     errNotPEM,
		asPEM("CERTIFICATE", publicHalf(p256)): errNotPEM,
		strings.Repeat(asPEM("PUBLIC KEY", publicHalf(p256)), 2):                               errNotPEM,
		asPEM("PRIVATE KEY", must(x509.MarshalPKCS8PrivateKey(p256))):                          errPrivateKey,
		asPEM("PUBLIC KEY", []byte("no key")):                                                  errKeyType,
		asPEM("PUBLIC KEY", publicHalf(must(rsa.GenerateKey(rand.Reader, 1024)))):              errKeyType,
		asPEM("PUBLIC KEY", publicHalf(must(ecdsa.GenerateKey(elliptic.P224(), rand.Reader)))): errKeyType,
	} {
		_, err := ParsePublicKey(text)
		assert.ErrorIs(t, err, want, text)
	}
}

func TestAnAssertionIsHeldToItsKeyAndItsClaims(t *testing.T) {
	t.Parallel()
	const audience = "https://bank.example/oauth/token"
	now, client := time.Unix(1_800_000_000, 0), id.New[id.BackEnd]().String()
	inForce := []Key{{Public: publicHalf(p256), AddedAt: now}, {Public: publicHalf(rsa2048), AddedAt: now}, {Public: publicHalf(edwards), AddedAt: now}}
	sign := func(method jwt.SigningMethod, key any, changes jwt.MapClaims) string {
		claims := jwt.MapClaims{"iss": client, "sub": client, "aud": audience, "jti": "1", "exp": now.Unix() + 60}
		maps.Copy(claims, changes)
		maps.DeleteFunc(claims, func(_ string, value any) bool { return value == nil })
		token := jwt.NewWithClaims(method, claims)
		token.Header["kid"] = "whatever the client likes"
		return must(token.SignedString(key))
	}
	with := func(claim string, value any) string {
		return sign(jwt.SigningMethodES256, p256, jwt.MapClaims{claim: value})
	}
	judge := func(text string, keys []Key) error {
		a, err := readAssertion(text)
		if err != nil {
			return err
		}
		_, err = a.signer(keys)
		return cmp.Or(err, a.check([]string{audience}, now))
	}

	for _, good := range []string{
		sign(jwt.SigningMethodRS256, rsa2048, nil), sign(jwt.SigningMethodPS512, rsa2048, nil), sign(jwt.SigningMethodEdDSA, edwards, nil),
		with("aud", []string{audience}), with("aud", audience+"/"), with("exp", now.Unix()+3600), with("iat", now.Unix()+30), with("nbf", now.Unix()),
	} {
		require.NoError(t, judge(good, inForce))
	}
	for bad, want := range map[string]string{
		"a.b":               "must be a signed JWT",
		with("exp", "soon"): "must be a signed JWT",
		with("padding", strings.Repeat("x", 8<<10)): "over 8 KiB",
		with("sub", id.New[id.BackEnd]().String()):  "iss and sub",
		with("iss", nil):                      "iss and sub",
		with("aud", "https://other.example"):  "aud must be one of [" + audience,
		with("aud", nil):                      "aud must be",
		with("jti", nil):                      "jti",
		with("jti", strings.Repeat("x", 256)): "jti",
		with("exp", nil):                      "exp is required",
		with("exp", now.Unix()+2*3600):        "within an hour",
		with("exp", now.UnixMilli()):          "in seconds",
		with("exp", now.Unix()):               "has expired",
		with("nbf", now.Unix()+300):           "in the future",
		with("iat", now.Unix()+300):           "in the future",

		sign(jwt.SigningMethodES256, stranger, nil):                        "not signed by any key",
		sign(jwt.SigningMethodNone, jwt.UnsafeAllowNoneSignatureType, nil): "not signed by any key",
		sign(jwt.SigningMethodHS256, []byte(publicHalf(p256)), nil):        "not signed by any key",
	} {
		require.ErrorContains(t, judge(bad, inForce), want)
	}
	for name, key := range map[string]Key{"only asked for": {Public: publicHalf(p256)}, "removed": {Public: publicHalf(p256), AddedAt: now, RemovedAt: now}} {
		assert.ErrorContains(t, judge(with("jti", "2"), []Key{key}), "not signed by any key", name)
	}
}
