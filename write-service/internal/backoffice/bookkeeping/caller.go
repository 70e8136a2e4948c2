// Package bookkeeping holds the commands by which a back end keeps its own books in the ledger.
package bookkeeping

import (
	"errors"
	"slices"

	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/token"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/backend"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/domain/voucher"
)

// Caller is the back end behind a command, with its idempotency key and its token's scopes.
type Caller struct {
	Key    voucher.Key
	Scopes []string
}

// CallerOf returns the caller that a token and an idempotency key make.
func CallerOf(bearer backend.Bearer, key string) Caller {
	return Caller{voucher.KeyOf(bearer.ID, key), bearer.Scopes}
}

// Need locks the back end. That guards its keys, and puts each command either before a revocation or after it.
func (c Caller) Need(needs *book.Needs) {
	book.BackEnds.Need(needs, c.Key.BackEnd)
	book.Answers.Need(needs, c.Key)
}

// Admit refuses a back end that has been revoked since its token was looked up.
func (c Caller) Admit(b *book.Book) error {
	if book.BackEnds.Get(b, c.Key.BackEnd).Revoked {
		return token.ErrInvalid
	}
	return nil
}

// Replay returns the answer that the key has had, if it has had one. It refuses a request that differs from the first.
func (c Caller) Replay(b *book.Book, hash voucher.Hash) (earlier voucher.Answer, found bool, err error) {
	if earlier, found = book.Answers.Find(b, c.Key); found && !hash.Repeats(earlier.Hash) {
		return voucher.Answer{}, false, transfer.ErrKeyReused
	}
	return earlier, found, nil
}

// Remember uses the key up, for the object that its request made or for a refusal of kind
// Declined, and returns that answer. It returns any other error as it is, and leaves the key free.
func (c Caller) Remember(b *book.Book, hash voucher.Hash, object [16]byte, outcome error) (voucher.Answer, error) {
	answer := voucher.Answer{Key: c.Key, Hash: hash}
	switch refusal, refused := errors.AsType[*problem.Error](outcome); {
	case outcome == nil:
		answer.Object = object
	case refused && refusal.Kind == problem.Declined:
		answer.Refusal = *refusal
	default:
		return voucher.Answer{}, outcome
	}
	book.Answers.Put(b, answer)
	return answer, nil
}

// Has reports whether the caller's token has a scope.
func (c Caller) Has(scope string) bool { return slices.Contains(c.Scopes, scope) }
