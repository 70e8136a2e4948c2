package transfer

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/google/uuid"

	"github.com/wonjang/wonjang/shared/problem"
)

// ErrKeyReused refuses a request whose key was first used for a different one.
var ErrKeyReused = problem.New(problem.Conflict, "idempotency_key_reused", "This Idempotency-Key was used for a different request.")

// Key has at most one money effect, for ever. Callers do not share keys.
type Key struct {
	Caller uuid.UUID // the customer who sent the transfer, or the approval of an adjustment
	Text   string
}

// Hash tells whether two requests mean the same.
type Hash [16]byte

// Hash returns the first half of r's digest. It is only ever compared with that of
// the same caller's request under the same key.
func (r Request) Hash() Hash {
	digest := r.digest()
	return Hash(digest[:])
}

// Repeats reports whether r asks for the same as a stored transfer did. A hash covers
// a memo as it was sent, so one that is written in another form is compared apart.
func (r Request) Repeats(stored Transfer) bool {
	return r.Matches(stored) || r.normal().Hash() == stored.normal().Hash()
}

// Matches reports whether r is exactly what a stored transfer asked for. Erasing
// a memo erases the hash too, and then only the other members are left to compare.
func (r Request) Matches(stored Transfer) bool {
	if memoWasErased := (stored.Hash == Hash{}); memoWasErased {
		r.Memo = ""
		return r.Hash() == stored.Request.Hash()
	}
	return r.Hash() == stored.Hash
}

// digest covers what r means, not how it was written. Hashes are stored for ever,
// so this text never changes: a new member is appended only when it is set. No
// member can hold a NUL, which keeps them apart.
func (r Request) digest() [sha256.Size]byte {
	text := fmt.Appendf(nil, "%s\x00%s\x00%s\x00%d\x00%s\x00%s",
		r.Source, r.Destination.BankCode, r.Destination.AccountNumber, r.Amount, r.Currency, r.Memo)
	if r.Hold != "" {
		text = fmt.Appendf(text, "\x00%s\x00%d", r.Hold, r.ExecuteAt.UnixMicro())
	}
	if r.MaxFee != 0 {
		text = fmt.Appendf(text, "\x00max_fee\x00%d", r.MaxFee)
	}
	return sha256.Sum256(text)
}

// ToSign returns the text by which a device confirms r under a key. It starts with
// what an app should compare with its screen, and its digest binds all the rest.
func (r Request) ToSign(key Key) string {
	hash := r.digest()
	return fmt.Sprintf("transfer.%d.%s.%s.%s.%x", r.Amount, r.Currency, r.Destination.BankCode, r.Destination.AccountNumber,
		sha256.Sum256(slices.Concat(key.Caller[:], hash[:], []byte(key.Text))))
}
