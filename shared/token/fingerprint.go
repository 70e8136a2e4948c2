package token

import (
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/hex"
)

// Fingerprint names a public key, briefly enough for a log.
func Fingerprint(key ed25519.PublicKey) string {
	digest := sha256.Sum256(key)
	return hex.EncodeToString(digest[:12])
}
