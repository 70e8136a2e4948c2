// Package keyfile reads files of keys that can be rotated while the services run.
//
// Every key goes through the same states. It is added as Next, so that every process accepts
// it before any uses it. It is activated, and the key before it becomes Previous. That one is
// retired once nothing depends on it. docs/operate/keys.md describes the procedure and the files.
package keyfile

import (
	"crypto/ed25519"
	"crypto/hkdf"
	"crypto/sha256"
	"encoding/hex"
)

// State is how far a key has come.
type State string

// The states, in order.
const (
	Next     State = "next"     // accepted, and not used yet
	Active   State = "active"   // accepted and used
	Previous State = "previous" // accepted, and no longer used
	Retired  State = "retired"  // refused, except on history up to its Last
)

// Key is a shared secret, or an Ed25519 key.
type Key struct {
	ID    string // a fingerprint, which may be shown to anyone
	State State
	// Last is the last checkpoint or commit that a retired key can vouch for, if it signs history.
	Last uint64

	Secret  []byte             // the shared secret, or the private key's seed; nil if the file has neither
	Private ed25519.PrivateKey // nil for a shared secret, and in a file of public keys
	Public  ed25519.PublicKey  // nil for a shared secret
}

// OfSecret returns a shared secret as an active key.
func OfSecret(secret []byte) Key {
	return Key{ID: fingerprint(append([]byte("key id\x00"), secret...)), State: Active, Secret: secret}
}

// OfPublic returns a public key as an active key.
func OfPublic(public ed25519.PublicKey) Key {
	return Key{ID: fingerprint(public), State: Active, Public: public}
}

// OfPrivate returns a private key as an active key, with the id of its public half.
func OfPrivate(private ed25519.PrivateKey) Key {
	public, _ := private.Public().(ed25519.PublicKey)
	key := OfPublic(public)
	key.Secret, key.Private = private.Seed(), private
	return key
}

func fingerprint(material []byte) string {
	digest := sha256.Sum256(material)
	return hex.EncodeToString(digest[:12])
}

// Derive returns a secret for another purpose, which is rotated with k.
func (k Key) Derive(purpose string) []byte {
	derived, _ := hkdf.Key(sha256.New, k.Secret, nil, purpose, sha256.Size) // fails only on a length that is too great
	return derived
}

// Covers reports whether k can vouch for the checkpoint or the commit that has a number.
func (k Key) Covers(number uint64) bool { return k.State != Retired || number <= k.Last }

// String keeps the secret out of logs and errors.
func (k Key) String() string { return k.ID }
