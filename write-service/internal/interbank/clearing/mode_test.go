package clearing_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/mode"
	"github.com/wonjang/wonjang/write-service/internal/domain/routing"
	"github.com/wonjang/wonjang/write-service/internal/interbank/clearing"
)

func TestAnAnswerWaitsUntilItsBankIsReconnected(t *testing.T) {
	s := begin(t, routing.Fail, "")
	s.book.Terms = mode.Terms{Mode: mode.Institutions, Open: []string{"004"}}

	report := clearing.Report{Attempt: 1, SendBy: s.transfer().NetworkState.Attempts[0].SendBy, Outcome: outcomes["settled"]}
	settled := &clearing.ApplyOutcome{Network: s.network, About: s.sent, Report: report}

	require.ErrorIs(t, refusalOf(s, settled), problem.ErrRecovering)
	assert.Equal(t, "RESERVED due", s.ending())
}

func TestNothingIsReroutedToABankThatIsNotOpen(t *testing.T) {
	s := begin(t, routing.TakeAlternate, "alternate")
	s.book.Terms = mode.Terms{Mode: mode.Institutions, Inquiring: []string{"088"}}

	s.apply("ask 1 not_found 14")

	assert.Equal(t, "FAILED not_processed", s.ending())
}
