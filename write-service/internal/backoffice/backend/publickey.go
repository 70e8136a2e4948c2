package backend

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// The most is a bound on the work that checking a stranger's signature takes.
const leastRSABits, mostRSABits = 2048, 8192

var (
	errPrivateKey = errors.New("is a private key, which must stay with the back end: make a new pair, and give its public half")
	errNotPEM     = errors.New("must be one PEM block that starts with -----BEGIN PUBLIC KEY-----")
	errKeyType    = fmt.Errorf("must be a P-256 key, an Ed25519 key, or an RSA key of %d to %d bits", leastRSABits, mostRSABits)

	// Unlike encoding/pem, this takes a block whose line breaks were lost when it was pasted.
	publicPEM = regexp.MustCompile(`^\x{feff}?\s*-----BEGIN (RSA )?PUBLIC KEY-----([^-]+)-----END (?:RSA )?PUBLIC KEY-----\s*$`)
)

// PublicKey is a key in SPKI DER.
type PublicKey []byte

// ParsePublicKey reads a key in PEM, as SPKI or PKCS #1.
func ParsePublicKey(text string) (PublicKey, error) {
	if strings.Contains(text, "PRIVATE KEY-----") {
		return nil, errPrivateKey
	}
	block := publicPEM.FindStringSubmatch(text)
	if block == nil {
		return nil, errNotPEM
	}
	der, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(block[2]), ""))
	if err != nil {
		return nil, errNotPEM
	}
	var parsed crypto.PublicKey
	if isPKCS1 := block[1] != ""; isPKCS1 {
		parsed, err = x509.ParsePKCS1PublicKey(der)
	} else {
		parsed, err = x509.ParsePKIXPublicKey(der)
	}
	if err != nil {
		return nil, errKeyType
	}
	if _, algorithms := kindOf(parsed); algorithms == nil {
		return nil, errKeyType
	}
	return x509.MarshalPKIXPublicKey(parsed)
}

// kindOf returns a key's type, for people, and the JWS algorithms that it may sign with. A key that is not accepted has none.
func kindOf(key crypto.PublicKey) (name string, algorithms []string) {
	switch key := key.(type) {
	case *ecdsa.PublicKey:
		if key.Curve == elliptic.P256() {
			return "P-256", []string{"ES256"}
		}
	case ed25519.PublicKey:
		return "Ed25519", []string{"EdDSA"}
	case *rsa.PublicKey:
		if bits := key.N.BitLen(); leastRSABits <= bits && bits <= mostRSABits {
			return fmt.Sprint("RSA-", bits), []string{"RS256", "RS384", "RS512", "PS256", "PS384", "PS512"}
		}
	}
	return "", nil
}

func (k PublicKey) parsed() crypto.PublicKey {
	parsed, _ := x509.ParsePKIXPublicKey(k) // ParsePublicKey made it, and nil verifies nothing
	return parsed
}

// Type returns a name such as P-256 or RSA-3072.
func (k PublicKey) Type() string {
	name, _ := kindOf(k.parsed())
	return name
}

// Fingerprint returns the key's SHA-256 in hexadecimal, for an approver to compare with what the back end's owner has.
func (k PublicKey) Fingerprint() string { return fmt.Sprintf("%x", sha256.Sum256(k)) }
