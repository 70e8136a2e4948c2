package voucher

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
)

// BackEnd is as much of a back end as a commit needs.
type BackEnd struct {
	ID      id.BackEnd
	Revoked bool
}

// Key is a back end's idempotency key, which has at most one effect, for ever.
type Key struct {
	BackEnd id.BackEnd
	Digest  string // the text may be made from a customer's external id, and so is not kept
}

// KeyOf returns the key that a back end has sent as some text.
func KeyOf(backEnd id.BackEnd, text string) Key { return Key{backEnd, string(digest([]byte(text)))} }

// Answer is what a key got: something that was made, or a refusal.
type Answer struct {
	Key
	Hash    Hash
	Object  id.Transaction // or an id of another kind, if the request was not for a transaction
	Refusal problem.Error  // has no code if there was none
}

// Err returns the refusal, if there was one.
func (a Answer) Err() error {
	if a.Refusal.Code == "" {
		return nil
	}
	a.Refusal.Kind = problem.Declined
	return &a.Refusal
}

// Hash tells whether two requests mean the same. Its first half is for the
// money, and its second for the words. Erasing the words erases that half.
type Hash []byte

// HashOf returns the hash of a request, from the texts of its two halves.
func HashOf(money, words []byte) Hash { return slices.Concat(digest(money), digest(words)) }

// Repeats reports whether h asks for the same as an earlier request, as far as that is still known.
func (h Hash) Repeats(stored Hash) bool { return len(stored) > 0 && bytes.HasPrefix(h, stored) }

// Hash covers what r means, not how it was written. Hashes are stored for ever, so these texts never
// change: a new member is appended only when it is set. No member can hold a NUL, which keeps them apart.
func (r Request) Hash() Hash {
	if !r.Reverses.IsZero() { // the rest follows from the original, whose metadata may since have been erased
		return HashOf([]byte("reversal\x00"+r.Reverses.String()), []byte(r.Description))
	}
	money, words := []byte("transaction\x00"+r.Currency), []byte(r.Description)
	for _, leg := range r.Legs {
		money = fmt.Appendf(money, "\x00%s %s %d", leg.Account, leg.Direction, leg.Amount)
		if !leg.Hold.IsZero() {
			money = fmt.Appendf(money, " %s %t", leg.Hold, leg.KeepRest)
		}
		words = fmt.Appendf(words, "\x00%s", leg.Description)
	}
	for _, key := range slices.Sorted(maps.Keys(r.Metadata)) {
		words = fmt.Appendf(words, "\x00%s\x00%s", key, r.Metadata[key])
	}
	return HashOf(money, words)
}

// digest is short, since it is only ever compared with those of the same back end.
func digest(text []byte) []byte { return new(sha256.Sum256(text))[:16] }
