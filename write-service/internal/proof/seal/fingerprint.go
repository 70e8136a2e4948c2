package seal

import (
	"crypto/sha256"
	"encoding/binary"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/store/sealedrows"
)

// Fingerprint stands for every account's sequence number and balance, in a few bytes however many accounts
// there are. It is the sum of a keyed hash of each. An entry takes the hash of its account's state before it
// away, and adds that of the state after it, so entries can come in any order. They lead to the fingerprint of a
// cut only if each account's entries follow one another, with no gap, to the balance that the cut gives it.
// The key must be unknown to whoever could change the rows.
type Fingerprint struct {
	Key [16]byte  `json:"-"`
	Sum [4]uint64 `json:"sum"`
}

// Open counts an opening balance.
func (f *Fingerprint) Open(o Opening) {
	for i, word := range f.hash(o.AccountID, o.SequenceNo, o.Balance) {
		f.Sum[i] += word
	}
}

// Post counts an entry.
func (f *Fingerprint) Post(e sealedrows.Entry) {
	before, after := f.hash(e.Account, e.Sequence-1, e.BalanceAfter-e.Change), f.hash(e.Account, e.Sequence, e.BalanceAfter)
	for i := range f.Sum {
		f.Sum[i] += after[i] - before[i]
	}
}

func (f *Fingerprint) hash(account id.Account, sequence, balance int64) (words [4]uint64) {
	if sequence == 0 && balance == 0 { // an account with no entry is in no cut
		return words
	}
	var input [48]byte
	copy(input[:], f.Key[:])
	copy(input[16:], account[:])
	binary.BigEndian.PutUint64(input[32:], uint64(sequence)) //nolint:gosec // only the bits matter
	binary.BigEndian.PutUint64(input[40:], uint64(balance))  //nolint:gosec // only the bits matter
	sum := sha256.Sum256(input[:])
	for i := range words {
		words[i] = binary.BigEndian.Uint64(sum[8*i:])
	}
	return words
}
