package customer_test

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/x509"
	"encoding/asn1"
	"encoding/base64"
	"encoding/pem"
	"math/big"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
)

func newKey(t *testing.T, curve elliptic.Curve) *ecdsa.PrivateKey {
	t.Helper()
	key, err := ecdsa.GenerateKey(curve, rand.Reader)
	require.NoError(t, err)
	return key
}

func publicPEM(t *testing.T, key crypto.Signer) string {
	t.Helper()
	der, err := x509.MarshalPKIXPublicKey(key.Public())
	require.NoError(t, err)
	return pemOf("PUBLIC KEY", der)
}

func pemOf(kind string, der []byte) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}))
}

func TestParseDeviceKey(t *testing.T) {
	t.Parallel()
	key := newKey(t, elliptic.P256())
	good := publicPEM(t, key)
	private, err := x509.MarshalPKCS8PrivateKey(key)
	require.NoError(t, err)
	want, err := x509.MarshalPKIXPublicKey(key.Public())
	require.NoError(t, err)

	for name, text := range map[string]string{
		"as written":        good,
		"CRLF":              strings.ReplaceAll(good, "\n", "\r\n"),
		"blank around":      "\n  " + good + " \n\n",
		"a byte order mark": "\ufeff" + good,
	} {
		got, err := customer.ParseDeviceKey(text)
		require.NoError(t, err, name)
		assert.Equal(t, customer.DeviceKey(want), got, name)
	}
	for _, c := range []struct{ name, text, complaint string }{
		{"empty", "", "BEGIN PUBLIC KEY"},
		{"two keys", good + good, "one PEM block"},
		{"the private half", pemOf("PRIVATE KEY", private), "BEGIN PUBLIC KEY"},
		{"cut short", pemOf("PUBLIC KEY", want[:60]), "P-256"},
		{"P-384", publicPEM(t, newKey(t, elliptic.P384())), "P-256"},
		{"Ed25519", publicPEM(t, ed25519.NewKeyFromSeed(make([]byte, 32))), "P-256"},
	} {
		_, err := customer.ParseDeviceKey(c.text)
		require.ErrorContains(t, err, c.complaint, c.name)
	}
}

func TestSigned(t *testing.T) {
	t.Parallel()
	const text = "점심 50,000"
	private := newKey(t, elliptic.P256())
	key, err := customer.ParseDeviceKey(publicPEM(t, private))
	require.NoError(t, err)
	stranger, err := customer.ParseDeviceKey(publicPEM(t, newKey(t, elliptic.P256())))
	require.NoError(t, err)

	// One signature in 256 has an r with a leading zero, where the two forms differ most.
	digest := sha256.Sum256([]byte(text))
	var signature struct{ R, S *big.Int }
	for signature.R == nil || signature.R.BitLen() > 248 {
		signature.R, signature.S, err = ecdsa.Sign(rand.Reader, private, digest[:])
		require.NoError(t, err)
	}
	der, err := asn1.Marshal(signature)
	require.NoError(t, err)
	raw := append(signature.R.FillBytes(make([]byte, 32)), signature.S.FillBytes(make([]byte, 32))...)
	encode := base64.StdEncoding.EncodeToString

	for name, good := range map[string]string{
		"DER":                        encode(der),
		"raw":                        encode(raw),
		"wrapped, as Android has it": encode(der)[:76] + "\n" + encode(der)[76:] + "\n",
	} {
		assert.True(t, key.Signed(text, good), name)
		assert.False(t, key.Signed(text+"0", good), "%s, of another text", name)
		assert.False(t, stranger.Signed(text, good), "%s, by another device", name)
		assert.False(t, customer.DeviceKey(nil).Signed(text, good), "%s, with no key", name)
	}
	for name, bad := range map[string]string{
		"empty": "", "not base64": "!", "zeros": encode(make([]byte, 64)), "short raw": encode(raw[1:]), "short DER": encode(der[:64]),
	} {
		assert.False(t, key.Signed(text, bad), name)
	}
}
