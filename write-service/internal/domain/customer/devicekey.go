package customer

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"math/big"
	"strings"
)

// DeviceKey is a P-256 public key in SPKI DER.
type DeviceKey []byte

// ParseDeviceKey reads a key in SPKI PEM.
func ParseDeviceKey(text string) (DeviceKey, error) {
	block, rest := pem.Decode([]byte(strings.TrimSpace(strings.TrimPrefix(text, "\ufeff"))))
	if block == nil || block.Type != "PUBLIC KEY" || len(rest) > 0 {
		return nil, errors.New("must be one PEM block that starts with -----BEGIN PUBLIC KEY-----")
	}
	key := DeviceKey(block.Bytes)
	if key.p256() == nil {
		return nil, errors.New("must be an ECDSA key on the P-256 curve")
	}
	return key, nil
}

func (k DeviceKey) p256() *ecdsa.PublicKey {
	parsed, _ := x509.ParsePKIXPublicKey(k)
	if key, ok := parsed.(*ecdsa.PublicKey); ok && key.Curve == elliptic.P256() {
		return key
	}
	return nil
}

// Signed reports whether signature is the device's over text: ECDSA of SHA-256,
// in base64, as ASN.1 DER (phones) or as raw r||s (WebCrypto).
func (k DeviceKey) Signed(text, signature string) bool {
	key := k.p256()
	raw, err := base64.StdEncoding.DecodeString(signature)
	if key == nil || err != nil {
		return false
	}
	digest := sha256.Sum256([]byte(text))
	// A DER signature can be 64 bytes long too, so length alone does not tell the form.
	return ecdsa.VerifyASN1(key, digest[:], raw) ||
		len(raw) == 64 && ecdsa.Verify(key, digest[:], new(big.Int).SetBytes(raw[:32]), new(big.Int).SetBytes(raw[32:]))
}

// Is reports whether two keys are the same point on the curve, however each is encoded. No key is not the same as any.
func (k DeviceKey) Is(other DeviceKey) bool {
	key, otherKey := k.p256(), other.p256()
	return key != nil && otherKey != nil && key.Equal(otherKey)
}

// Fingerprint returns the key's SHA-256 in hexadecimal, for people to compare with what a phone shows. It is empty for no key.
func (k DeviceKey) Fingerprint() string {
	if len(k) == 0 {
		return ""
	}
	return fmt.Sprintf("%x", sha256.Sum256(k))
}
