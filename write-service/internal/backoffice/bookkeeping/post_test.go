package bookkeeping

import (
	"encoding/hex"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/token"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/mode"
	"github.com/wonjang/wonjang/write-service/internal/domain/voucher"
)

func accrual() voucher.Request {
	return voucher.Request{
		Currency: "KRW", Description: "Accrual", Metadata: map[string]string{"month": "11", "kind": "interest"},
		Legs: []voucher.Leg{{Account: id.Account{1}, Direction: ledger.Debit, Amount: 5, Description: "Cost"}, {Account: id.Account{2}, Direction: ledger.Credit, Amount: 5}},
	}
}

// A request is admitted by its token and by the instance's copy of the mode. Either can change before its commit.
func TestTheCommitJudgesRevocationAndTheModeAgain(t *testing.T) {
	t.Parallel()
	backEnd := voucher.BackEnd{ID: id.New[id.BackEnd]()}
	post := &Post{Caller: Caller{Key: voucher.KeyOf(backEnd.ID, "key")}, ID: id.New[id.Transaction](), Request: accrual()}
	b := book.New()
	book.BackEnds.Load(b, &backEnd)
	for _, leg := range post.Request.Legs {
		book.Accounts.Load(b, &ledger.Account{ID: leg.Account, Currency: "KRW", Status: ledger.Active})
	}

	b.Terms.Mode = mode.ReadOnly
	_, err := book.Decide(b, post)
	require.ErrorIs(t, err, problem.ErrRecovering)
	b.Terms.Mode, backEnd.Revoked = mode.SameBank, true
	_, err = book.Decide(b, post)
	require.ErrorIs(t, err, token.ErrInvalid)
	assert.Empty(t, b.Stages()[0].Postings)

	backEnd.Revoked = false
	posted, err := book.Decide(b, post)
	require.NoError(t, err)
	assert.False(t, posted.Replayed, "neither refusal used the key up")
	assert.Len(t, b.Stages()[0].Postings, 1)
}

// If one of these changed, a repeat of a stored request would be refused, or be posted again.
func TestWhatIsStoredOfAKeyNeverChanges(t *testing.T) {
	t.Parallel()
	reversal := voucher.Voucher{ID: id.Transaction{3}, Request: accrual()}.Reversal("Undone")
	assert.Equal(t, []string{
		"2c70e12b7a0646f92279f427c7b38e73",
		"eafa15de32f8b1f1efacd246d8287083454e6de14055b0b0deec0cb07efec38b",
		"60c256d65cfafabb07b5e1faa6a8c8eddcccf568dff915d91e8f60e858d322cd",
	}, []string{
		hex.EncodeToString([]byte(voucher.KeyOf(id.BackEnd{}, "key").Digest)), hex.EncodeToString(accrual().Hash()), hex.EncodeToString(reversal.Hash()),
	})
}
