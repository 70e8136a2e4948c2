package interbank_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/interbank"
	"github.com/wonjang/wonjang/write-service/internal/mode"
	"github.com/wonjang/wonjang/write-service/internal/routing"
)

func TestAnAnswerWaitsUntilItsBankIsReconnected(t *testing.T) {
	s := begin(t, routing.Fail, "")
	s.book.Terms = mode.Terms{Mode: mode.Institutions, Open: []string{"004"}}

	report := interbank.Report{Attempt: 1, SendBy: s.transfer().Network.Attempts[0].SendBy, Outcome: outcomes["settled"]}
	settled := &interbank.Conclude{Network: s.network, About: s.send.Transfer, Report: report}

	require.ErrorIs(t, settled.Decide(s.book), problem.ErrRecovering)
	assert.Equal(t, "RESERVED due", s.ending())
}

func TestNothingIsReroutedToABankThatIsNotOpen(t *testing.T) {
	s := begin(t, routing.TakeAlternate, "alternate")
	s.book.Terms = mode.Terms{Mode: mode.Institutions, Inquiring: []string{"088"}}

	s.hear("ask 1 not_found 14")

	assert.Equal(t, "FAILED not_processed", s.ending())
}
