package reconcile

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/domain/booking"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/interbank/statement"
)

var (
	payments = map[string]transfer.Transfer{
		"posted":     sentAnd(transfer.Settled, transfer.Posted),
		"unknown":    sentAnd(transfer.Undecided, transfer.Unknown),
		"on its way": sentAnd(transfer.Undecided, transfer.Reserved),
		"failed":     sentAnd(transfer.NeverProcessed, transfer.Failed),
		"never sent": sentAnd(transfer.NeverSent, transfer.Failed),
		"rerouted":   sentAnd(transfer.NeverProcessed, transfer.Posted),
		"returned":   sentAnd(transfer.Returned, transfer.Posted, transfer.Reversed),
	}
	firstHour = []statement.Period{{From: minute(0), To: minute(59)}}
	fetching  = comparer{route: route, covered: firstHour, coveredByFetch: firstHour, now: minute(60)}
)

// facing returns one of payments or of sides, against some fetched lines.
func facing(ours string, amounts ...money.Amount) situation {
	s := situation{ours: sides[ours]}
	if t, isPayment := payments[ours]; isPayment {
		s.ours, s.transfer, s.Reference = sideOfAttempt(t, 1, route), t, transfer.Reference{Transfer: t.ID, Attempt: 1}.String()
	}
	for _, amount := range amounts {
		line := lineOf(amount)
		line.FetchedTimes = 1
		s.theirs.lines = append(s.theirs.lines, line)
	}
	return s
}

// broken returns s with the break that it would have, and whether it would have one.
func (s situation) broken() (situation, bool) {
	v := fetching.compareWithBreak(s.ours, s.theirs, Break{})
	s.ID, s.Difference = id.New[id.Break](), v.Difference
	return s, v.finding == differs
}

func (s situation) withBooked(amount money.Amount) situation {
	s.ours = s.ours.withBooking(Break{ID: id.New[id.Break](), Booking: booking.Booking{Account: "losses", Amount: amount}})
	return s
}

func (s situation) wayOut() string {
	s, differ := s.broken()
	if !differ {
		return "none needed"
	}
	step, accounts := fetching.nextStep(s)
	return fmt.Sprint(step, " ", len(accounts))
}

func TestEachBreakHasItsNextStep(t *testing.T) {
	t.Parallel()
	inDollars, uploaded := facing("posted", -10_000, -7), facing("nothing", -510)
	inDollars.theirs.lines[1].Currency = "USD"
	reversedDollars := facing("posted", -10_000, -7, 7)
	reversedDollars.theirs.lines[1].Currency, reversedDollars.theirs.lines[2].Currency = "USD", "USD"
	uploaded.theirs.lines[0].FetchedTimes, uploaded.theirs.lines[0].At = 0, minute(30)
	endless := facing("nothing", slices.Repeat([]money.Amount{-1}, maxLines+1)...)

	for _, c := range []struct {
		situation
		want string // with the number of accounts that it may be booked to
	}{
		{facing("posted", -10_510), "book_fee 4"},
		{facing("posted", -9990), "book_difference 4"},
		{facing("posted", -10_000, -10_000), "reverse_duplicate 4"},
		{facing("posted"), "refund_sender 0"},
		{facing("posted", -510), "refund_sender 0"},
		{facing("posted", -10_000, 10_000), "apply_return 0"},
		{facing("posted", -10_000, 4000), "hold_in_suspense 1"},
		{facing("unknown", -4000, -6000), "resolve_unknown 0"},
		{facing("on its way", -4000), "await_transfer 0"},
		{facing("failed", -10_000), "resolve_as_posted 0"},
		{facing("failed", -9990), "resolve_as_posted 0"},
		{facing("failed", -510), "book_fee 4"},
		{facing("never sent", -10_000), "claim_from_network 2"},
		{facing("rerouted", -10_000), "reverse_duplicate 2"},
		{facing("returned", -10_000), "claim_from_network 2"},
		{facing("credit"), "claim_from_network 2"},
		{facing("refused credit", 10_000), "hold_in_suspense 1"},
		{facing("nothing", 900), "trace_credit 4"},
		{inDollars, "ask_network 0"},
		{reversedDollars, "none needed"},
		{uploaded, "withdraw_statement 0"},
		{uploaded.withBooked(-510), "book_back 4"},
		{endless, "book_difference 4"},
		{endless.withBooked(-maxLines - 1), "none needed"},
		{facing("posted", -10_300).withBooked(-510), "book_back 4"},
		{facing("posted", -10_510, 10_000).withBooked(-510), "apply_return 0"},
		{facing("returned", -10_000, 10_000).withBooked(-10_000), "book_back 4"},
	} {
		assert.Equal(t, c.want, c.wayOut(), "%+v", c.theirs.lines)
	}
}

func TestWhatCanBeBookedIsClearedByBookingItInAnyParts(t *testing.T) {
	t.Parallel()
	names := append(slices.Sorted(maps.Keys(payments)), "nothing", "credit", "refused credit")
	amounts := rapid.SliceOfN(rapid.SampledFrom([]money.Amount{-10_510, -10_000, -4000, -510, 510, 4000, 10_000}), 0, 4)
	rapid.Check(t, func(t *rapid.T) {
		s, differ := facing(rapid.SampledFrom(names).Draw(t, "ours"), amounts.Draw(t, "theirs")...).broken()
		if !differ {
			return
		}
		step, accounts := fetching.nextStep(s)
		require.NotEmpty(t, Steps[step])
		require.NotEqual(t, AwaitRecheck, step, "which would be for ever")
		if len(accounts) == 0 {
			return
		}
		require.False(t, s.transfer.Steps != nil && s.transfer.Status().Holds(), "a customer's money is held")

		gap := s.Theirs - s.Ours
		part := gap / money.Amount(rapid.IntRange(2, 9).Draw(t, "parts"))
		rest, differ := s.withBooked(part).broken()
		require.True(t, differ)
		require.Equal(t, gap-part, rest.Theirs-rest.Ours)
		_, accountsOfRest := fetching.nextStep(rest)
		require.Equal(t, accounts, accountsOfRest)
		require.Equal(t, "none needed", rest.withBooked(gap-part).wayOut())
	})
}
