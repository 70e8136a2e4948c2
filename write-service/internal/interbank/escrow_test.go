package interbank_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/write-service/internal/approval"
	"github.com/wonjang/wonjang/write-service/internal/held"
	"github.com/wonjang/wonjang/write-service/internal/interbank"
	"github.com/wonjang/wonjang/write-service/internal/routing"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

// escrow tells the story of one that falls due a moment after the start. Besides
// what is heard, "retry" is a worker taking it up, "wait" is an hour, and "cancel" is the bank's.
func escrow(t *testing.T, alternate, events string) story {
	t.Helper()
	s := begin(t, routing.Fail, alternate, func(r *transfer.Request) { r.Hold, r.ExecuteAt = transfer.Escrow, start.Add(time.Millisecond) })
	for event := range strings.SplitSeq("retry, "+events, ", ") {
		switch event {
		case "retry":
			if due := s.transfer().NextActionAt; due != nil && due.After(s.book.Now) {
				s.book.Now = *due
			}
			require.NoError(t, (&held.FallDue{Rules: s.send.Rules, About: s.send.Transfer}).Decide(s.book))
		case "wait":
			s.book.Now = s.book.Now.Add(time.Hour)
		case "cancel":
			require.NoError(t, (&held.OperatorCancel{About: s.send.Transfer}).Decide(s.book))
		case "sighted":
			require.NoError(t, interbank.MarkSeen{Transfer: s.send.Transfer.ID, Attempt: 1}.Decide(s.book))
		case "posted", "failed":
			asked := approval.Request{From: s.transfer().Status(), Attempt: 1, Outcome: approval.Outcome(event)}
			require.NoError(t, interbank.CheckResolution(s.transfer(), asked))
			resolved, err := interbank.Resolve(s.book, s.transfer(), asked)
			require.NoError(t, err)
			s.book.Transfers.Put(resolved)
		case "unroute":
			s.network.Institutions["088"] = routing.Institution{}
		default:
			s.hear(event)
		}
	}
	return s
}

func TestAnEscrowOutlastsAnOutageOfTheOtherBank(t *testing.T) {
	const none, spare, lost = "", "alternate", "pay 1 timeout, ask 1 not_found 14"
	for _, c := range []struct{ alternate, events, ending string }{
		{none, "pay 1 circuit_open", "RESERVED due"},
		{none, "pay 1 circuit_open, retry, pay 1 circuit_open, retry, pay 1 settled", "POSTED"},
		{spare, "pay 1 circuit_open, pay 2 circuit_open, retry, pay 1 circuit_open, pay 2 settled", "POSTED rerouted"},
		{none, "ask 1 circuit_open 6, pay 1 circuit_open", "RESERVED due"},

		// A payment that left keeps its number, and the next has another.
		{none, lost, "RESERVED due"},
		{none, lost + ", retry, pay 2 circuit_open, retry, pay 2 settled", "POSTED rerouted"},
		{none, "pay 1 too_late, retry, pay 2 too_late", "UNKNOWN rerouted unreachable"},
		{none, lost + ", pay 1 settled, retry", "RESERVED contradicted"},

		// After a sign that it paid after all, nothing more is sent, and only proof or two people end it.
		{none, lost + ", retry, pay 2 circuit_open, sighted, retry", "RESERVED rerouted contradicted"},
		{none, lost + ", sighted, retry, posted", "POSTED"},
		{none, lost + ", sighted, retry, failed", "FAILED not_processed"},
		{none, lost + ", sighted, retry, return 1, retry", "REVERSED"},
		{none, lost + ", return 1, retry", "REVERSED"},
		// It reaches a person, who can cancel it.
		{none, "pay 1 circuit_open, wait, retry, pay 1 circuit_open", "RESERVED due unreachable"},
		{spare, "pay 1 circuit_open, pay 2 circuit_open, wait, retry, pay 1 circuit_open, pay 2 circuit_open, retry, pay 1 circuit_open", "RESERVED rerouted due unreachable"},
		{none, "pay 1 circuit_open, wait, retry, pay 1 circuit_open, retry, pay 1 settled", "POSTED"},
		{none, "pay 1 circuit_open, wait, retry, pay 1 circuit_open, retry, pay 1 rejected", "FAILED rail_rejected"},
		{none, "pay 1 circuit_open, unroute, retry", "RESERVED due unreachable"},
		{none, "pay 1 circuit_open, wait, retry, pay 1 circuit_open, cancel, retry", "FAILED cancelled"},
	} {
		s := escrow(t, c.alternate, c.events)
		assert.Equal(t, c.ending, s.ending(), c.events)
		for recipient := range s.book.Recipients.All() {
			assert.Equal(t, s.transfer().Status() != transfer.Failed, recipient.Transfers == 1, "it counts once: %s", c.events)
		}
	}
}

func TestALateReportSaysNothingOfTheAttemptThatTookItsNumber(t *testing.T) {
	s := escrow(t, "", "pay 1 circuit_open")
	first := s.transfer().Network.Attempts[0]
	s.book.Now = *s.transfer().NextActionAt
	require.NoError(t, (&held.FallDue{Rules: s.send.Rules, About: s.send.Transfer}).Decide(s.book))
	onItsWay := s.transfer()

	repeated := interbank.Report{Attempt: 1, SendBy: first.SendBy, Outcome: outcomes["circuit_open"]}
	require.NoError(t, (&interbank.Conclude{Network: s.network, About: s.send.Transfer, Report: repeated}).Decide(s.book))

	assert.Equal(t, onItsWay, s.transfer())
	assert.False(t, s.transfer().Scheduled(), "or it would be sent twice")
}

func TestOnePersonCannotFreeAnEscrowThatMayHavePaid(t *testing.T) {
	const lost = "pay 1 timeout, ask 1 not_found 14"
	s := escrow(t, "", lost+", pay 1 settled")

	require.ErrorContains(t, (&held.OperatorCancel{About: s.send.Transfer}).Decide(s.book), "not_cancellable")

	assert.Equal(t, "RESERVED due contradicted", s.ending())
	undisputed := escrow(t, "", lost).transfer()
	assert.Error(t, interbank.CheckResolution(undisputed, approval.Request{From: transfer.Reserved, Attempt: 1, Outcome: approval.Posted}))
}
