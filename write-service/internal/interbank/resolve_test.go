package interbank_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/approval"
	"github.com/wonjang/wonjang/write-service/internal/interbank"
	"github.com/wonjang/wonjang/write-service/internal/ledger"
	"github.com/wonjang/wonjang/write-service/internal/routing"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

func TestAResolutionIsAboutOneAttempt(t *testing.T) {
	s := begin(t, routing.TakeAlternate, "alternate")
	s.book.Accounts.Load(ledger.Open(id.New[id.Account](), id.Customer{}, ledger.ReceivableNumber(money.KRW), money.KRW, start))
	s.hear("pay 1 timeout")
	giveUp := approval.Request{Outcome: approval.Failed, From: transfer.Unknown, Attempt: 1}
	require.NoError(t, interbank.CheckResolution(s.transfer(), giveUp))

	s.hear("ask 1 not_found 14")
	s.hear("pay 2 timeout")
	require.Error(t, interbank.CheckResolution(s.transfer(), giveUp), "the second attempt is in flight")

	s.hear("pay 2 rejected")
	_, err := interbank.AttemptToResolve(s.transfer(), 0)
	require.ErrorContains(t, err, "attempt is required")
	firstPaid := approval.Request{Outcome: approval.Posted, From: transfer.Failed, Attempt: 1}
	require.NoError(t, interbank.CheckResolution(s.transfer(), firstPaid))
	posted, err := interbank.Resolve(s.book, s.transfer(), firstPaid)
	require.NoError(t, err)
	s.book.Transfers.Put(posted)
	assert.Equal(t, 1, posted.Paying().Attempt)
	assert.EqualValues(t, 700, s.source().Balance)

	s.hear("return 1")
	assert.EqualValues(t, 1000, s.source().Balance)
}

func TestAnOperatorDismissesWhatNeedsNoCorrection(t *testing.T) {
	s := begin(t, routing.Fail, "")
	s.hear("pay 1 settled")
	dismiss := func() string {
		require.NoError(t, (&interbank.Dismiss{ID: s.transfer().ID}).Decide(s.book))
		return s.ending()
	}

	s.hear("ask 1 rejected 1")
	require.Equal(t, "POSTED contradicted", s.ending())
	assert.Equal(t, "POSTED", dismiss())

	s.book.Transfers.Put(s.transfer().StartRecall(s.book.Now).Awaiting(&s.book.Now, transfer.RecallUnanswered))
	assert.Equal(t, "POSTED", dismiss())
	assert.False(t, s.transfer().Recalling())
}
