package clearing_test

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

	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
	"github.com/wonjang/wonjang/write-service/internal/domain/routing"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/interbank/clearing"
)

func TestWhatTheNetworkSaysDecidesTheEnding(t *testing.T) {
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

		// A route that cannot inquire keeps the hold, and still takes proof from elsewhere.
		{routing.Fail, spare, "pay 1 timeout, ask 1 unsupported 1", "UNKNOWN cannot_inquire"},
		{routing.TakeAlternate, spare, "ask 1 unsupported 99", "UNKNOWN cannot_inquire"},
		{routing.Fail, none, "ask 1 unsupported 6, pay 1 settled", "POSTED"},
		{routing.Fail, none, "pay 1 timeout, ask 1 unsupported 1, return 1", "REVERSED"},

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
				s.apply(event)
			}
			assert.Equal(t, c.ending, s.ending())
		})
	}
}

func TestNotFoundDecidesNothingUnlessTheConnectorSaysThatItIsFinal(t *testing.T) {
	for _, policy := range []routing.NotFoundPolicy{routing.Fail, routing.TakeAlternate} {
		s := begin(t, policy, "alternate")
		route := s.network.Routes["primary"]
		route.Can.NotFoundIsFinal = false
		s.network.Routes["primary"] = route

		s.apply("pay 1 timeout")
		s.apply("ask 1 not_found 99")

		assert.Equal(t, "UNKNOWN awaiting_statement", s.ending(), policy)
	}
}

func TestInAnyOrderOfAnswersTheMoneyAgreesWithTheStatus(t *testing.T) {
	names := slices.Sorted(maps.Keys(outcomes))
	rapid.Check(t, func(t *rapid.T) {
		s := begin(t, rapid.SampledFrom([]routing.NotFoundPolicy{routing.Fail, routing.TakeAlternate, routing.Wait}).Draw(t, "policy"), "alternate")
		signOfPayment := false
		for range rapid.IntRange(1, 12).Draw(t, "events") {
			verb := rapid.SampledFrom([]string{"ask", "ask", "ask", "pay", "pay", "return", "misreturn"}).Draw(t, "verb")
			attempt, outcome := rapid.IntRange(1, len(s.transfer().NetworkState.Attempts)).Draw(t, "attempt"), rapid.SampledFrom(names).Draw(t, "outcome")
			if before := s.transfer(); before.Status().Open() && before.Attempt(attempt).Result != transfer.Returned {
				signOfPayment = signOfPayment || verb == "misreturn" || verb != "return" && outcome == "settled"
			}
			s.apply(fmt.Sprintf("%s %d %s %d", verb, attempt, outcome, rapid.IntRange(1, 60).Draw(t, "second")))

			require.False(t, signOfPayment && s.transfer().Status() == transfer.Failed, "the hold was released after a sign of payment")
			s.ending()
			now := s.transfer()
			require.Equal(t, now.Status().Open(), now.NetworkState.Attempts[len(now.NetworkState.Attempts)-1].Result == transfer.Undecided)
			require.True(t, len(now.NetworkState.Attempts) == 1 || now.NetworkState.Attempts[0].Result != transfer.Undecided, "two attempts are alive")
			require.True(t, !now.Status().Open() || now.NextActionAt != nil || now.Attention != "", "nothing will ever happen to it")
		}
	})
}

func TestALostAnswerIsAskedAboutAtOnceAndWhenItCanBeFinal(t *testing.T) {
	s := begin(t, routing.Fail, "")
	s.network.Inquiries.FirstPause = time.Minute

	s.apply("pay 1 timeout")
	assert.Equal(t, start, *s.transfer().NextActionAt)
	s.apply("ask 1 not_found 1")
	assert.Equal(t, start.Add(13*time.Second+time.Millisecond), *s.transfer().NextActionAt)
}

func TestARefusedInquiryOnlyPutsTheNextOneOff(t *testing.T) {
	s := begin(t, routing.Fail, "alternate")
	s.apply("pay 1 timeout")
	before, records := s.transfer(), len(s.book.Audit())

	s.apply("ask 1 circuit_open 99")

	after := s.transfer()
	assert.True(t, after.NextActionAt.After(s.book.Now))
	after.NextActionAt = before.NextActionAt
	assert.Equal(t, before, after)
	assert.Len(t, s.book.Audit(), records)
}

func TestAReturnThatDoesNotFitMovesNothing(t *testing.T) {
	setSource := func(s story, edit func(*ledger.Account)) {
		source := s.source()
		edit(&source)
		book.Accounts.Load(s.book, new(source))
	}
	for want, spoil := range map[rail.Refusal]func(story, *clearing.ApplyReturn){
		rail.NoOriginal:    func(_ story, c *clearing.ApplyReturn) { c.Route = "alternate" },
		rail.WrongAmount:   func(_ story, c *clearing.ApplyReturn) { c.Return.Amount = 301 },
		rail.WrongCurrency: func(_ story, c *clearing.ApplyReturn) { c.Return.Currency = "USD" },
	} {
		s := begin(t, routing.Fail, "")
		s.apply("pay 1 settled")

		assert.Equal(t, want, s.applyReturn(1, func(c *clearing.ApplyReturn) { spoil(s, c) }))

		assert.Equal(t, transfer.Posted, s.transfer().Status())
		assert.Len(t, s.book.Stages()[0].Postings, 1)
		assert.Equal(t, want != rail.NoOriginal, s.transfer().Attention == transfer.ReturnRefused)
	}

	s := begin(t, routing.Fail, "")
	assert.Equal(t, rail.NoOriginal, s.applyReturn(2, func(*clearing.ApplyReturn) {}))
	setSource(s, func(a *ledger.Account) { a.Status = ledger.Frozen })
	s.apply("return 1")
	assert.Equal(t, "REVERSED", s.ending(), "a frozen account still settles, and takes its own money back")
}
