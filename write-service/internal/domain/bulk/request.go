// Package bulk holds what a customer's batch of payments is, and how it is counted.
package bulk

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
)

// MaxLines is the most lines that one batch can have.
const MaxLines = 10_000

// Line is one payment of a batch.
type Line struct {
	Number      int // from 1
	Destination transfer.Destination
	Amount      money.Amount
	Memo        string
	// Transfer is the id that its transfer will have. It is chosen when the batch is taken, so a ledger that
	// is restored to the middle of a batch sends the same references again, and the network sees the repeats.
	Transfer id.Transfer
}

// Request is what a customer asks for.
type Request struct {
	Source   id.Account
	Currency money.Currency
	Total    money.Amount
	MaxFee   money.Amount // for each line
	Lines    []Line
}

// Sum returns what some lines come to, and whether that is an amount that can be moved.
func Sum(lines []Line) (sum money.Amount, fits bool) {
	for _, line := range lines {
		if sum += line.Amount; sum > money.MaxAmount { // each is at most MaxAmount, so this cannot overflow
			return 0, false
		}
	}
	return sum, true
}

// CheckTotal accepts a request whose total is the sum of its lines.
func (r Request) CheckTotal() error {
	switch sum, fits := Sum(r.Lines); {
	case !fits:
		return problem.Field("total", fmt.Sprintf("is not the sum of the lines, which is over %d", money.MaxAmount))
	case sum != r.Total:
		return problem.Field("total", fmt.Sprintf("is %d, and the %d lines come to %d", r.Total, len(r.Lines), sum))
	}
	return nil
}

// Hash covers all that r means, with its lines in order.
func (r Request) Hash() []byte {
	digest := r.digest(func(line Line) string { return line.Memo })
	if r.MaxFee == 0 {
		return digest
	}
	withFee := sha256.Sum256(fmt.Appendf(digest, "max_fee\x00%d", r.MaxFee))
	return withFee[:]
}

// MoneyDigest is Hash without the memos and the fee. It fixes who gets how much, and is kept after the memos are erased.
func (r Request) MoneyDigest() []byte { return r.digest(func(Line) string { return "" }) }

// Digests are stored for ever, so this text never changes. No member can hold a NUL, which keeps them apart.
func (r Request) digest(memoOf func(Line) string) []byte {
	text := fmt.Appendf(nil, "%s\x00%s\x00%d", r.Source, r.Currency, r.Total)
	for _, line := range r.Lines {
		text = fmt.Appendf(text, "\x00%s\x00%s\x00%d\x00%s", line.Destination.BankCode, line.Destination.AccountNumber, line.Amount, memoOf(line))
	}
	digest := sha256.Sum256(text)
	return digest[:]
}

// ToSign returns the text by which a device confirms r under a key. It starts with
// what an app should compare with its screen, and its digest binds every line.
func (r Request) ToSign(key transfer.Key) string {
	return fmt.Sprintf("batch.%d.%s.%d.%x", r.Total, r.Currency, len(r.Lines), sha256.Sum256(slices.Concat(key.Caller[:], r.Hash(), []byte(key.Text))))
}
