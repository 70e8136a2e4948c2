package token

import (
	"bytes"
	"crypto"
	"crypto/ed25519"
	"fmt"
	"os"

	"github.com/golang-jwt/jwt/v5"
)

// ReadPrivateKey reads the signing key from a PKCS #8 PEM file.
func ReadPrivateKey(path string) (ed25519.PrivateKey, error) {
	return readKey[ed25519.PrivateKey](path, "private", jwt.ParseEdPrivateKeyFromPEM)
}

// ReadPublicKey reads the verifying key from an SPKI PEM file.
func ReadPublicKey(path string) (ed25519.PublicKey, error) {
	return readKey[ed25519.PublicKey](path, "public", jwt.ParseEdPublicKeyFromPEM)
}

func readKey[Key ~[]byte, Parsed crypto.PublicKey](path, half string, parse func([]byte) (Parsed, error)) (Key, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("read the %s key: %w", half, err)
	}
	parsed, err := parse(bytes.TrimPrefix(text, []byte("\uFEFF"))) // as some editors save it
	key, ok := any(parsed).(Key)
	if err != nil || !ok {
		return nil, fmt.Errorf("%s is not an Ed25519 %s key in PEM", path, half)
	}
	return key, nil
}
