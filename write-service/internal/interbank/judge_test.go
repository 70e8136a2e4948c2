package interbank_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/wonjang/wonjang/write-service/internal/interbank"
	"github.com/wonjang/wonjang/write-service/internal/ledger"
	"github.com/wonjang/wonjang/write-service/internal/rail"
	"github.com/wonjang/wonjang/write-service/internal/routing"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

func TestWhatIsHeardDecidesTheEnding(t *testing.T) {
	const none, spare = "", "alternate"
	for _, c := range []struct {
		policy                    routing.NotFoundPolicy
		alternate, events, ending string
	}{
		{routing.Fail, none, "pay 1 settled", "POSTED"},
		{routing.Fail, spare, "pay 1 rejected", "FAILED rail_rejected"},
		{routing.Fail, none, "pay 1 too_late", "FAILED not_processed"},

		// Never sent is a plain failure, or takes the alternate.
		{routing.Fail, none, "pay 1 circuit_open", "FAILED rail_unavailable"},
		{routing.Fail, spare, "pay 1 circuit_open", "RESERVED rerouted due"},
		{routing.Fail, spare, "pay 1 circuit_open, pay 2 settled", "POSTED rerouted"},
		{routing.Fail, spare, "pay 1 circuit_open, pay 2 circuit_open", "FAILED rail_unavailable rerouted"},

		// Sent with no answer keeps its hold, and its route.
		{routing.Fail, spare, "pay 1 timeout", "UNKNOWN due"},
		{routing.Fail, spare, "pay 1 not_found", "UNKNOWN due"},
		{routing.Fail, spare, "pay 1 timeout, ask 1 circuit_open 99", "UNKNOWN due"},
		{routing.Fail, spare, "pay 1 timeout, ask 1 timeout 99", "UNKNOWN due"},
		{routing.Fail, none, "pay 1 timeout, ask 1 settled 4", "POSTED"},
		{routing.Fail, none, "pay 1 timeout, ask 1 rejected 4", "FAILED rail_rejected"},

		// "Not found" counts by when the inquiry started, not by when it was answered.
		{routing.Fail, none, "pay 1 timeout, ask 1 not_found 13", "UNKNOWN due"},
		{routing.Fail, spare, "pay 1 timeout, ask 1 not_found 14", "FAILED not_processed"},
		{routing.TakeAlternate, none, "pay 1 timeout, ask 1 not_found 14", "FAILED not_processed"},
		{routing.TakeAlternate, spare, "pay 1 timeout, ask 1 not_found 14", "UNKNOWN rerouted due"},
		{routing.TakeAlternate, spare, "pay 1 timeout, ask 1 not_found 14, ask 1 not_found 99", "UNKNOWN rerouted due"},
		{routing.TakeAlternate, spare, "pay 1 timeout, ask 1 not_found 14, ask 2 not_found 35", "UNKNOWN rerouted due"},
		{routing.TakeAlternate, spare, "pay 1 timeout, ask 1 not_found 14, ask 2 not_found 36", "FAILED not_processed rerouted"},
		{routing.Wait, spare, "pay 1 timeout, ask 1 not_found 14", "UNKNOWN awaiting_statement"},
		{routing.Fail, none, "pay 1 pending, ask 1 not_found 14", "UNKNOWN vanished"},

		// An answer that proves nothing keeps the hold, and reaches an operator.
		{routing.Fail, spare, "pay 1 inconclusive", "UNKNOWN due"},
		{routing.Fail, spare, "pay 1 timeout, ask 1 inconclusive 4", "UNKNOWN due inconclusive"},
		{routing.TakeAlternate, spare, "pay 1 timeout, ask 1 inconclusive 700", "UNKNOWN due inconclusive"},
		{routing.Fail, none, "ask 1 inconclusive 20, ask 1 inconclusive 30, ask 1 inconclusive 40", "UNKNOWN tries_spent"},
		{routing.Fail, none, "pay 1 timeout, ask 1 inconclusive 4, ask 1 settled 20", "POSTED"},
		{routing.Fail, none, "pay 1 inconclusive, ask 1 not_found 14", "FAILED not_processed"},

		// A sender that recorded nothing.
		{routing.Fail, spare, "ask 1 circuit_open 6", "UNKNOWN due"},
		{routing.Fail, none, "ask 1 settled 6", "POSTED"},
		{routing.Fail, none, "ask 1 not_found 6, pay 1 circuit_open", "FAILED rail_unavailable"},

		// The budget.
		{routing.Fail, none, "ask 1 timeout 20, ask 1 pending 30, ask 1 timeout 40", "UNKNOWN tries_spent"},
		{routing.Fail, none, "ask 1 circuit_open 20, ask 1 circuit_open 30, ask 1 circuit_open 40", "UNKNOWN due"},
		{routing.Fail, none, "ask 1 not_found 4, ask 1 not_found 5, ask 1 not_found 6, ask 1 not_found 14", "FAILED not_processed"},
		{routing.Fail, none, "ask 1 circuit_open 700", "UNKNOWN due overdue"},
		{routing.Fail, none, "ask 1 circuit_open 700, ask 1 settled 800", "POSTED"},
		{routing.Fail, none, "ask 1 no_route 6", "UNKNOWN due route_missing"},
		{routing.Fail, none, "ask 1 no_route 6, ask 1 settled 8", "POSTED"},
		{routing.Fail, none, "ask 1 not_found 4, ask 1 not_found 5, ask 1 not_found 6, ask 1 circuit_open 14", "UNKNOWN due"},

		// Answers that come after the result.
		{routing.Fail, none, "ask 1 settled 6, pay 1 settled, ask 1 not_found 99", "POSTED"},
		{routing.Fail, none, "ask 1 settled 6, pay 1 rejected", "POSTED contradicted"},
		{routing.Fail, none, "ask 1 not_found 14, pay 1 too_late", "FAILED not_processed"},
		{routing.Fail, none, "ask 1 not_found 14, pay 1 settled", "FAILED not_processed contradicted"},
		{routing.TakeAlternate, spare, "ask 1 not_found 14, pay 1 settled, pay 2 settled", "POSTED rerouted contradicted"},
		{routing.TakeAlternate, spare, "ask 1 not_found 14, pay 1 settled, pay 2 circuit_open", "UNKNOWN rerouted contradicted"},

		// Returns.
		{routing.TakeAlternate, spare, "pay 1 timeout, misreturn 1, ask 1 not_found 14", "UNKNOWN return_refused"},
		{routing.Fail, spare, "pay 1 circuit_open, pay 2 settled, misreturn 2, return 2", "REVERSED rerouted"},
		{routing.Fail, none, "pay 1 settled, return 1, return 1", "REVERSED"},
		{routing.Fail, none, "return 1, pay 1 settled", "REVERSED"},
		{routing.Fail, none, "pay 1 timeout, return 1, ask 1 settled 4", "REVERSED"},
		{routing.Fail, none, "ask 1 not_found 14, pay 1 settled, return 1, return 1", "FAILED not_processed"},
		{routing.TakeAlternate, spare, "ask 1 not_found 14, pay 2 settled, return 1", "POSTED rerouted"},
	} {
		t.Run(fmt.Sprint(c.policy, "/", c.events), func(t *testing.T) {
			s := begin(t, c.policy, c.alternate)
			for event := range strings.SplitSeq(c.events, ", ") {
				s.hear(event)
			}
			assert.Equal(t, c.ending, s.ending())
		})
	}
}

func TestInAnyOrderOfAnswersTheMoneyAgreesWithTheStatus(t *testing.T) {
	names := slices.Sorted(maps.Keys(outcomes))
	rapid.Check(t, func(t *rapid.T) {
		s := begin(t, rapid.SampledFrom([]routing.NotFoundPolicy{routing.Fail, routing.TakeAlternate, routing.Wait}).Draw(t, "policy"), "alternate")
		signOfPayment := false
		for range rapid.IntRange(1, 12).Draw(t, "events") {
			verb := rapid.SampledFrom([]string{"ask", "ask", "ask", "pay", "pay", "return", "misreturn"}).Draw(t, "verb")
			attempt, outcome := rapid.IntRange(1, len(s.transfer().Network.Attempts)).Draw(t, "attempt"), rapid.SampledFrom(names).Draw(t, "outcome")
			if before := s.transfer(); before.Status().Open() && before.Network.Attempts[attempt-1].Fate != transfer.Returned {
				signOfPayment = signOfPayment || verb == "misreturn" || verb != "return" && outcome == "settled"
			}
			s.hear(fmt.Sprintf("%s %d %s %d", verb, attempt, outcome, rapid.IntRange(1, 60).Draw(t, "second")))

			require.False(t, signOfPayment && s.transfer().Status() == transfer.Failed, "the hold was released after a sign of payment")
			s.ending()
			now := s.transfer()
			require.Equal(t, now.Status().Open(), now.Network.Attempts[len(now.Network.Attempts)-1].Fate == transfer.Undecided)
			require.True(t, len(now.Network.Attempts) == 1 || now.Network.Attempts[0].Fate != transfer.Undecided, "two attempts are alive")
			require.True(t, !now.Status().Open() || now.NextActionAt != nil || now.Attention != "", "nothing will ever happen to it")
		}
	})
}

func TestALostAnswerIsAskedAboutAtOnceAndWhenItCanBeFinal(t *testing.T) {
	s := begin(t, routing.Fail, "")
	s.network.Inquiries.FirstPause = time.Minute

	s.hear("pay 1 timeout")
	assert.Equal(t, start, *s.transfer().NextActionAt)
	s.hear("ask 1 not_found 1")
	assert.Equal(t, start.Add(13*time.Second+time.Millisecond), *s.transfer().NextActionAt)
}

func TestARefusedInquiryOnlyPutsTheNextOneOff(t *testing.T) {
	s := begin(t, routing.Fail, "alternate")
	s.hear("pay 1 timeout")
	before, records := s.transfer(), len(s.book.Audit)

	s.hear("ask 1 circuit_open 99")

	after := s.transfer()
	assert.True(t, after.NextActionAt.After(s.book.Now))
	after.NextActionAt = before.NextActionAt
	assert.Equal(t, before, after)
	assert.Len(t, s.book.Audit, records)
}

func TestAReturnThatDoesNotFitMovesNothing(t *testing.T) {
	setSource := func(s story, edit func(*ledger.Account)) {
		source := s.source()
		edit(&source)
		s.book.Accounts.Load(source)
	}
	for want, spoil := range map[rail.Refusal]func(story, *interbank.TakeBack){
		rail.NoOriginal:    func(_ story, c *interbank.TakeBack) { c.Route = "alternate" },
		rail.WrongAmount:   func(_ story, c *interbank.TakeBack) { c.Return.Amount = 301 },
		rail.WrongCurrency: func(_ story, c *interbank.TakeBack) { c.Return.Currency = "USD" },
	} {
		s := begin(t, routing.Fail, "")
		s.hear("pay 1 settled")

		assert.Equal(t, want, s.takeBack(1, func(c *interbank.TakeBack) { spoil(s, c) }))

		assert.Equal(t, transfer.Posted, s.transfer().Status())
		assert.Len(t, s.book.Postings, 1)
		assert.Equal(t, want != rail.NoOriginal, s.transfer().Attention == transfer.ReturnRefused)
	}

	s := begin(t, routing.Fail, "")
	assert.Equal(t, rail.NoOriginal, s.takeBack(2, func(*interbank.TakeBack) {}))
	setSource(s, func(a *ledger.Account) { a.Status = ledger.Frozen })
	s.hear("return 1")
	assert.Equal(t, "REVERSED", s.ending(), "a frozen account still settles, and takes its own money back")
}
