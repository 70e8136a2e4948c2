// Package keyring creates, reads and saves the write service's secrets. There are no
// built-in keys to fall back on. Package keyfile, in shared, has their states and their format.
package keyring

import (
	"bytes"
	"crypto/ed25519"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	"github.com/wonjang/wonjang/shared/keyfile"
	"github.com/wonjang/wonjang/shared/token"
)

// The names of the keys in the folder.
const (
	Token = token.KeyName
	Seal  = "seal"
	Audit = "audit"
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

var publicFiles = map[string]string{Token: PublicFile, Seal: sealPublicFile}

// A retired audit key is kept, because nothing else can check the records that it wrote.
var auditFormat = keyfile.Format{
	Fault: fmt.Sprintf("is not %d hexadecimal digits", 2*secretBytes),
	Decode: func(text string) (keyfile.Key, bool) {
		secret, err := hex.DecodeString(text)
		return keyfile.OfSecret(secret), err == nil && len(secret) == secretBytes
	},
	Encode: func(k keyfile.Key) string { return hex.EncodeToString(k.Secret) + "\n" },
}.KeepingRetired()

// Keys are the same on every instance. Each is rotated while the service runs, so whatever is
// signed with one, or derived from one, must be checked against every key that its file accepts.
type Keys struct {
	Token *keyfile.File // signs tokens and sign-in challenges
	Seal  *keyfile.File // signs checkpoints and archives
	Audit *keyfile.File // gives actors their pseudonyms, and authenticates audit records
}

// Files returns every file of secrets in the folder.
func (k Keys) Files() []*keyfile.File { return []*keyfile.File{k.Token, k.Seal, k.Audit} }

// Load reads the keys in a folder.
func Load(dir string) (k Keys, err error) {
	if k.Token, err = keyfile.Open(Token, filepath.Join(dir, signingFile), keyfile.PrivatePEM); err != nil {
		return Keys{}, err
	}
	if k.Seal, err = keyfile.Open(Seal, filepath.Join(dir, sealFile), keyfile.PrivatePEM); err != nil {
		return Keys{}, err
	}
	k.Audit, err = keyfile.Open(Audit, filepath.Join(dir, auditFile), auditFormat)
	return k, err
}

// Create makes the keys that a folder lacks, and returns them all. It never
// replaces a secret.
func Create(dir string) (Keys, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return Keys{}, err
	}
	if err := errors.Join(
		writeIfAbsent(filepath.Join(dir, signingFile), keyfile.PrivatePEM.Encode(NewKey(Token))),
		writeIfAbsent(filepath.Join(dir, sealFile), keyfile.PrivatePEM.Encode(NewKey(Seal))),
		writeIfAbsent(filepath.Join(dir, auditFile), auditFormat.Encode(NewKey(Audit))),
	); err != nil {
		return Keys{}, err
	}
	keys, err := Load(dir)
	if err != nil {
		return Keys{}, err
	}
	// These are always written, so that they follow the secret files even if a step was cut short.
	return keys, errors.Join(savePublic(keys.Token, keys.Token.Ring()), savePublic(keys.Seal, keys.Seal.Ring()))
}

// IsGateways reports whether a name is that of a secret which the bank shares with a gateway.
func IsGateways(name string) bool { return name != Token && name != Seal && name != Audit }

// NewKey returns a random key of the kind that a name takes.
func NewKey(name string) keyfile.Key {
	switch {
	case IsGateways(name):
		return keyfile.OfSecret([]byte(rand.Text() + rand.Text())) // which is good both as ASCII and as base64
	case name == Audit:
		return keyfile.OfSecret(randomSecret())
	}
	return keyfile.OfPrivate(ed25519.NewKeyFromSeed(randomSecret()))
}

// Paths returns the path of a file, and then that of its public halves if it has any.
func Paths(file *keyfile.File) []string {
	if name, has := publicFiles[file.Name]; has {
		return []string{file.Path, filepath.Join(filepath.Dir(file.Path), name)}
	}
	return []string{file.Path}
}

// Save replaces what a file holds, and the file of its public halves if it has one.
func Save(file *keyfile.File, ring keyfile.Ring) error {
	if err := replace(file.Path, file.Format.Write(ring)); err != nil {
		return err
	}
	if err := savePublic(file, ring); err != nil {
		return fmt.Errorf("%s has changed, and its public file has not (`write-service init` writes it): %w", file.Path, err)
	}
	return nil
}

func savePublic(file *keyfile.File, ring keyfile.Ring) error {
	if paths := Paths(file); len(paths) > 1 {
		return replace(paths[1], keyfile.PublicPEM.Write(ring))
	}
	return nil
}

// replace leaves either the old file or the new one, whole. It keeps the file's permissions, and any link to it.
func replace(path string, content []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, content) {
		return nil
	}
	return renameio.WriteFile(path, content, 0o600, renameio.WithTempDir(filepath.Dir(path)))
}

func randomSecret() []byte {
	secret := make([]byte, secretBytes)
	rand.Read(secret)
	return secret
}

func writeIfAbsent(path, content string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	_, err = file.WriteString(content)
	return errors.Join(err, file.Sync(), file.Close())
}
