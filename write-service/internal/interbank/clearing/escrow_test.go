package clearing_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/domain/approval"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/bulk"
	"github.com/wonjang/wonjang/write-service/internal/domain/routing"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/interbank/clearing"
	"github.com/wonjang/wonjang/write-service/internal/retail/payment"
)

// escrow tells the story of one that falls due a moment after the start.
func escrow(t *testing.T, alternate, events string) story {
	t.Helper()
	return tell(t, begin(t, routing.Fail, alternate, heldAs(transfer.Escrow)), events)
}

func heldAs(kind transfer.Hold) func(*transfer.Request) {
	return func(r *transfer.Request) { r.Hold, r.ExecuteAt = kind, start.Add(time.Millisecond) }
}

// tell lets a held transfer fall due, and applies events to it. Besides the network's
// answers, "retry" is a worker taking it up, "wait" is an hour, and "cancel" is the bank's.
func tell(t *testing.T, s story, events string) story {
	t.Helper()
	for event := range strings.SplitSeq("retry, "+events, ", ") {
		switch event {
		case "retry":
			if due := s.transfer().NextActionAt; due != nil && due.After(s.book.Now) {
				s.book.Now = *due
			}
			decide(s, &payment.ExecuteDue{Rules: s.send.Rules, About: s.sent})
		case "wait":
			s.book.Now = s.book.Now.Add(time.Hour)
		case "cancel":
			decide(s, &payment.OperatorCancel{About: s.sent})
		case "debited":
			decide(s, clearing.NoteUnprovenDebit{Transfer: s.sent.ID, Attempt: 1})
		case "posted", "failed":
			asked := approval.Request{From: s.transfer().Status(), Attempt: 1, Outcome: approval.Outcome(event)}
			require.NoError(t, clearing.CheckResolution(s.transfer(), asked))
			resolved, err := clearing.Resolve(s.book, s.transfer(), asked)
			require.NoError(t, err)
			book.Transfers.Put(s.book, resolved)
		case "unroute":
			s.network.Institutions["088"] = routing.Institution{}
		default:
			s.apply(event)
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
		{none, lost + ", retry, pay 2 circuit_open, debited, retry", "RESERVED rerouted contradicted"},
		{none, lost + ", debited, retry, posted", "POSTED"},
		{none, lost + ", debited, retry, failed", "FAILED not_processed"},
		{none, lost + ", debited, retry, return 1, retry", "REVERSED"},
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
		for _, recipient := range book.Recipients.Changes(s.book) {
			assert.Equal(t, s.transfer().Status() != transfer.Failed, recipient.Transfers == 1, "it counts once: %s", c.events)
		}
	}
}

func TestALineOfABatchOutlastsAShortOutageAndNoLongOne(t *testing.T) {
	const lost = "pay 1 timeout, ask 1 not_found 14"
	for events, ending := range map[string]string{
		"pay 1 circuit_open": "RESERVED due",
		"pay 1 circuit_open, retry, pay 1 circuit_open, retry, pay 1 settled": "POSTED",
		"pay 1 circuit_open, wait, retry, pay 1 settled":                      "POSTED",
		"pay 1 circuit_open, wait, retry, pay 1 circuit_open":                 "FAILED rail_unavailable",
		"pay 1 rejected":                        "FAILED rail_rejected",
		lost + ", retry, pay 2 settled":         "POSTED rerouted",
		"pay 1 too_late, retry, pay 2 too_late": "FAILED not_processed rerouted",
	} {
		s := begin(t, routing.Fail, "", heldAs(transfer.Delayed))
		batch := bulk.Batch{ID: id.New[id.Batch](), LineCount: 1, Started: 1}
		book.Batches.Load(s.book, &batch)
		s.sent.Batch = batch.ID
		book.Transfers.Put(s.book, s.sent)

		assert.Equal(t, ending, tell(t, s, events).ending(), events)
	}
}

func TestALateReportSaysNothingOfTheAttemptThatTookItsNumber(t *testing.T) {
	s := escrow(t, "", "pay 1 circuit_open")
	first := s.transfer().NetworkState.Attempts[0]
	s.book.Now = *s.transfer().NextActionAt
	decide(s, &payment.ExecuteDue{Rules: s.send.Rules, About: s.sent})
	onItsWay := s.transfer()

	repeated := clearing.Report{Attempt: 1, SendBy: first.SendBy, Outcome: outcomes["circuit_open"]}
	decide(s, &clearing.ApplyOutcome{Network: s.network, About: s.sent, Report: repeated})

	assert.Equal(t, onItsWay, s.transfer())
	assert.False(t, s.transfer().Scheduled(), "or it would be sent twice")
}

func TestOnePersonCannotFreeAnEscrowThatMayHavePaid(t *testing.T) {
	const lost = "pay 1 timeout, ask 1 not_found 14"
	s := escrow(t, "", lost+", pay 1 settled")

	require.ErrorContains(t, refusalOf(s, &payment.OperatorCancel{About: s.sent}), "not_cancellable")

	assert.Equal(t, "RESERVED due contradicted", s.ending())
	undisputed := escrow(t, "", lost).transfer()
	assert.Error(t, clearing.CheckResolution(undisputed, approval.Request{From: transfer.Reserved, Attempt: 1, Outcome: approval.Posted}))
}
