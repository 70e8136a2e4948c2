package clearing_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/write-service/internal/domain/approval"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/routing"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/interbank/clearing"
)

func TestAResolutionIsAboutOneAttempt(t *testing.T) {
	s := begin(t, routing.TakeAlternate, "alternate")
	s.apply("pay 1 timeout")
	giveUp := approval.Request{Outcome: approval.Failed, From: transfer.Unknown, Attempt: 1}
	require.NoError(t, clearing.CheckResolution(s.transfer(), giveUp))

	s.apply("ask 1 not_found 14")
	s.apply("pay 2 timeout")
	require.Error(t, clearing.CheckResolution(s.transfer(), giveUp), "the second attempt is in flight")

	s.apply("pay 2 rejected")
	_, err := clearing.AttemptToResolve(s.transfer(), 0)
	require.ErrorContains(t, err, "attempt is required")
	firstPaid := approval.Request{Outcome: approval.Posted, From: transfer.Failed, Attempt: 1}
	require.NoError(t, clearing.CheckResolution(s.transfer(), firstPaid))
	posted, err := clearing.Resolve(s.book, s.transfer(), firstPaid)
	require.NoError(t, err)
	book.Transfers.Put(s.book, posted)
	assert.Equal(t, 1, posted.PayingAttempt().Attempt)
	assert.EqualValues(t, 700, s.source().Balance)

	s.apply("return 1")
	assert.EqualValues(t, 1000, s.source().Balance)
}

func TestAnOperatorDismissesWhatNeedsNoCorrection(t *testing.T) {
	s := begin(t, routing.Fail, "")
	s.apply("pay 1 settled")
	dismiss := func() string {
		decide(s, &clearing.DismissAttention{ID: s.transfer().ID})
		return s.ending()
	}

	s.apply("ask 1 rejected 1")
	require.Equal(t, "POSTED contradicted", s.ending())
	assert.Equal(t, "POSTED", dismiss())

	book.Transfers.Put(s.book, s.transfer().StartRecall(s.book.Now).Awaiting(&s.book.Now, transfer.RecallUnanswered))
	assert.Equal(t, "POSTED", dismiss())
	assert.False(t, s.transfer().Recalling())
}
