package audit

import (
	"crypto/hkdf"
	"crypto/sha256"
)

// KeyFor derives a key for another purpose from the trail's, which is the one key that is never replaced.
func (t Trail) KeyFor(purpose string) []byte {
	key, _ := hkdf.Key(sha256.New, t.key, nil, purpose, sha256.Size) // fails only on a length that is too great
	return key
}
