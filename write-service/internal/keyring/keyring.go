// Package keyring creates and reads the write service's secrets. There are no
// built-in keys to fall back on.
package keyring

import (
	"crypto/ed25519"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"crypto/x509"
	"encoding/hex"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/wonjang/wonjang/shared/token"
)

const (
	signingFile = "token-signing.pem"
	auditFile   = "audit.key"
	sealFile    = "seal-signing.pem"
	// sealPublicFile is all that an archive is checked with.
	sealPublicFile = "seal-public.pem"
	// PublicFile is the one file that the read service is given.
	PublicFile = "token-public.pem"

	secretBytes = 32
)

// Keys are the same on every instance.
type Keys struct {
	Signing   ed25519.PrivateKey // signs tokens; replacing it signs everyone out
	Challenge []byte             // authenticates sign-in challenges
	Audit     []byte             // tokenises actors and authenticates audit records; never replace it
	Seal      ed25519.PrivateKey // signs checkpoints and archives; replacing it ends the chain
}

// SealPublic returns the key that checks seals.
func (k Keys) SealPublic() ed25519.PublicKey {
	public, _ := k.Seal.Public().(ed25519.PublicKey)
	return public
}

// Load reads the keys in a folder.
func Load(dir string) (Keys, error) {
	signing, err := token.ReadPrivateKey(filepath.Join(dir, signingFile))
	if err != nil {
		return Keys{}, err
	}
	seal, err := token.ReadPrivateKey(filepath.Join(dir, sealFile))
	if err != nil {
		return Keys{}, err
	}
	auditPath := filepath.Join(dir, auditFile)
	text, err := os.ReadFile(auditPath)
	if err != nil {
		return Keys{}, fmt.Errorf("read the audit key: %w", err)
	}
	text, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), text) // as Windows saves it; a bad file fails below
	auditKey, err := hex.DecodeString(strings.TrimSpace(string(text)))
	if err != nil || len(auditKey) != secretBytes {
		return Keys{}, fmt.Errorf("%s is not %d hexadecimal digits", auditPath, 2*secretBytes)
	}
	challengeKey, err := hkdf.Key(sha256.New, signing.Seed(), nil, "sign-in challenges", secretBytes)
	return Keys{Signing: signing, Challenge: challengeKey, Audit: auditKey, Seal: seal}, err
}

// Create makes the keys that a folder lacks, and returns them all. It never
// replaces a secret.
func Create(dir string) (Keys, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return Keys{}, err
	}
	if err := errors.Join(
		createSigningKey(filepath.Join(dir, signingFile)),
		createSigningKey(filepath.Join(dir, sealFile)),
		writeIfAbsent(filepath.Join(dir, auditFile), fmt.Appendf(nil, "%x\n", randomSecret())),
	); err != nil {
		return Keys{}, err
	}
	keys, err := Load(dir)
	if err != nil {
		return Keys{}, err
	}
	// These are always written, so that they follow a signing key that was replaced.
	return keys, errors.Join(writePublicKey(filepath.Join(dir, PublicFile), keys.Signing), writePublicKey(filepath.Join(dir, sealPublicFile), keys.Seal))
}

func createSigningKey(path string) error {
	private, err := x509.MarshalPKCS8PrivateKey(ed25519.NewKeyFromSeed(randomSecret()))
	if err != nil {
		return err
	}
	return writeIfAbsent(path, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private}))
}

func writePublicKey(path string, key ed25519.PrivateKey) error {
	public, err := x509.MarshalPKIXPublicKey(key.Public())
	if err != nil {
		return err
	}
	return os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: public}), 0o600)
}

func randomSecret() []byte {
	secret := make([]byte, secretBytes)
	rand.Read(secret)
	return secret
}

func writeIfAbsent(path string, content []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Sync(), file.Close())
}
