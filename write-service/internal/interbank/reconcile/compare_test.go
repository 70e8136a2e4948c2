package reconcile

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
	"github.com/wonjang/wonjang/write-service/internal/domain/routing"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/interbank/statement"
)

// A transfer of 10,000 is sent at minute 10, confirmed at 20 and, if ever, returned at 30. It is now minute 60.
func minute(n int) time.Time { return time.Date(2026, 3, 4, 0, n, 0, 0, time.UTC) }

var route = routing.Route{
	CallTimeout: time.Second, FinalityWindow: 5 * time.Minute, Can: rail.Abilities{FetchStatements: true},
	Fee: routing.Fee{Fixed: 500, BasisPoints: 10}, Statements: routing.Statements{Grace: 2 * time.Minute},
}

func sentAnd(result transfer.AttemptResult, statuses ...transfer.Status) transfer.Transfer {
	t := transfer.Receive(transfer.Key{}, transfer.Request{Amount: 10_000, Currency: money.KRW}, transfer.Interbank, minute(10))
	for i, status := range statuses {
		t.Steps = append(t.Steps, transfer.Step{To: status, At: minute(20 + 10*i)})
	}
	return t.WithAttempt(1, transfer.Attempt{SendBy: minute(10), Result: result})
}

var sides = map[string]ourSide{
	"nothing":        {},
	"posted":         sideOfAttempt(sentAnd(transfer.Settled, transfer.Posted), 1, route),
	"unknown":        sideOfAttempt(sentAnd(transfer.Undecided, transfer.Unknown), 1, route),
	"failed":         sideOfAttempt(sentAnd(transfer.NeverProcessed, transfer.Failed), 1, route),
	"rerouted":       sideOfAttempt(sentAnd(transfer.NeverProcessed, transfer.Posted), 1, route),
	"returned":       sideOfAttempt(sentAnd(transfer.Returned, transfer.Posted, transfer.Reversed), 1, route),
	"failed, back":   sideOfAttempt(sentAnd(transfer.Returned, transfer.Failed), 1, route),
	"credit":         ourSide{}.withCredit(sentAnd("", transfer.Posted)),
	"refused credit": ourSide{}.withCredit(sentAnd("", transfer.Failed)),
}

func lineOf(amount money.Amount) rail.BookedLine {
	return rail.BookedLine{Amount: amount, Currency: money.KRW, Times: 1}
}

func compared(ours string, from, to int, theirs ...rail.BookedLine) string {
	c := comparer{route: route, covered: []statement.Period{{From: minute(from), To: minute(to)}}, now: minute(60)}
	return summary(c.compareLines(sides[ours], theirs))
}

func summary(v verdict) string {
	if v.finding != differs {
		return map[finding]string{agreed: "agreed", provenPaid: "proven paid", provenByUpload: "proven by upload", inTransit: "in transit"}[v.finding]
	}
	return strings.TrimSuffix(fmt.Sprintf("%s %d urgent=%t", v.Suggested, v.Theirs-v.Ours, v.Urgent), " urgent=false")
}

func TestEachDifferenceHasItsCause(t *testing.T) {
	t.Parallel()
	type amounts = []money.Amount
	for _, c := range []struct {
		ours   string
		theirs amounts
		want   string
	}{
		{"posted", amounts{-10_000}, "agreed"},
		{"posted", amounts{-10_510}, "fee -510"},
		{"posted", amounts{-10_000, -510}, "fee -510"},
		{"posted", amounts{-10_500}, "amount_mismatch -500"},
		{"posted", amounts{-10_000, -10_000}, "duplicate -10000"},
		{"posted", amounts{-10_000, -10_000, 10_000}, "agreed"},
		{"posted", amounts{-10_000, 10_000}, "return_not_applied 10000"},
		{"posted", amounts{-10_000, 9000}, "return_not_applied 9000"},
		{"posted", nil, "missing_on_their_side 10000"},
		{"unknown", amounts{-10_000}, "proven paid"},
		{"unknown", amounts{-10_000, -10_000}, "proven paid"},
		{"unknown", amounts{-10_000, -510}, "proven paid"},
		{"unknown", amounts{-10_000, 10_000}, "missing_on_their_side 10000"},
		{"unknown", amounts{-10_000, 10_000, -10_000}, "proven paid"},
		{"unknown", amounts{-10_000, 4000}, "return_not_applied 4000"},
		{"unknown", amounts{-9999}, "amount_mismatch 1"},
		{"unknown", amounts{-4000, -6000}, "amount_mismatch 0"},
		{"unknown", amounts{10_000}, "return_not_applied 20000"},
		{"unknown", nil, "missing_on_their_side 10000"},
		{"failed", nil, "agreed"},
		{"failed", amounts{-10_000}, "missing_on_our_side -10000 urgent=true"},
		{"failed", amounts{-10_000, 10_000}, "agreed"},
		{"failed, back", amounts{-10_000}, "agreed"},
		{"rerouted", amounts{-10_000}, "duplicate -10000 urgent=true"},
		{"returned", amounts{-10_000, 10_000}, "agreed"},
		{"returned", amounts{-10_000, 9490}, "fee -510"},
		{"returned", amounts{-10_000, 10_000, 10_000}, "duplicate 10000"},
		{"returned", amounts{-10_000}, "missing_on_their_side -10000"},
		{"returned", nil, "agreed"},
		{"credit", amounts{10_000}, "agreed"},
		{"credit", amounts{10_000, 10_000}, "duplicate 10000"},
		{"credit", nil, "missing_on_their_side -10000"},
		{"refused credit", nil, "agreed"},
		{"refused credit", amounts{10_000}, "missing_on_our_side 10000"},
		{"nothing", amounts{-500}, "fee -500"},
		{"nothing", amounts{500}, "missing_on_our_side 500"},
		{"nothing", slices.Repeat(amounts{1}, maxLines+1), "other 101"},
	} {
		var theirs []rail.BookedLine
		for _, amount := range c.theirs {
			theirs = append(theirs, lineOf(amount))
		}
		assert.Equal(t, c.want, compared(c.ours, 0, 60, theirs...), "%s against %v", c.ours, c.theirs)
	}
	inDollars := rail.BookedLine{Amount: -10_000, Currency: "USD", Times: 1}
	assert.Equal(t, "amount_mismatch 10000", compared("unknown", 0, 60, inDollars))
	assert.Equal(t, "amount_mismatch 10000", compared("posted", 0, 60, inDollars))
	assert.Equal(t, "missing_on_our_side -10000 urgent=true", compared("failed", 0, 60, rail.BookedLine{Amount: -5000, Currency: money.KRW, Times: 2}))
	assert.Equal(t, "missing_on_our_side 9007199254740991", compared("nothing", 0, 60, rail.BookedLine{Amount: money.MaxAmount, Currency: money.KRW, Times: 5_000_000}))
}

func TestMoneyInFlightIsNoBreak(t *testing.T) {
	t.Parallel()
	assert.Equal(t, "agreed", compared("posted", 0, 21))
	assert.Equal(t, "missing_on_their_side 10000", compared("posted", 0, 22))
	assert.Equal(t, "late_file 10000", compared("posted", 15, 60))
	assert.Equal(t, "agreed", compared("unknown", 0, 16))
	assert.Equal(t, "agreed", compared("returned", 0, 25, lineOf(-10_000)))
	assert.Equal(t, "late_file 10000", compared("returned", 25, 60, lineOf(10_000)))
	assert.Equal(t, "fee -510", compared("posted", 0, 5, lineOf(-10_510)), "what is there is judged at once")

	back := lineOf(10_000)
	back.At = minute(59)
	assert.Equal(t, "in transit", compared("posted", 0, 60, lineOf(-10_000), back))
	assert.Equal(t, "in transit", compared("nothing", 0, 60, back))
	for _, at := range []int{58, 600} {
		back.At = minute(at)
		assert.Equal(t, "return_not_applied 10000", compared("posted", 0, 60, lineOf(-10_000), back))
	}
}

func TestWhateverFilesOverlapTheyComeToTheSame(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		booked := rapid.SliceOfNDistinct(rapid.Custom(func(t *rapid.T) rail.BookedLine {
			line := lineOf(rapid.SampledFrom([]money.Amount{-10_000, 10_000, -510}).Draw(t, "amount"))
			line.Reference, line.Times = "r", rapid.IntRange(1, 3).Draw(t, "times")
			return line
		}), 1, 3, func(l rail.BookedLine) money.Amount { return l.Amount }).Draw(t, "booked")
		ours := map[string]ourSide{"r": sides[rapid.SampledFrom([]string{"posted", "failed", "returned", "credit", "nothing"}).Draw(t, "ours")]}
		c := comparer{route: route, covered: []statement.Period{{From: minute(0), To: minute(60)}}, now: minute(60)}

		stored := map[string]storedLines{}
		first := c.decide(batch{references: []string{"r"}, arrived: booked, ours: ours, stored: stored})
		part := rapid.SampledFrom(booked).Draw(t, "part")
		part.Times = rapid.IntRange(1, part.Times).Draw(t, "times in the part")
		again := c.decide(batch{references: []string{"r"}, arrived: []rail.BookedLine{part}, ours: ours, stored: stored, breaks: byReference(first.openedBreaks)})
		require.Equal(t, changes{verdicts: first.verdicts}, again)
	})
}

func TestTwoFilesCanEachHaveOneOfTwoBookings(t *testing.T) {
	t.Parallel()
	timesOf := func(first, second rail.BookedLine) int {
		first.Times, second.Times = 1, 1
		all, _ := merge([]rail.BookedLine{first}, second)
		all, _ = merge(all, second)
		return all[0].Times
	}
	assert.Equal(t, 2, timesOf(rail.BookedLine{EntryID: "1"}, rail.BookedLine{EntryID: "2"}))
	assert.Equal(t, 2, timesOf(rail.BookedLine{At: minute(1)}, rail.BookedLine{At: minute(3)}))
	assert.Equal(t, 1, timesOf(rail.BookedLine{At: minute(1).Add(59 * time.Second)}, rail.BookedLine{At: minute(1)}))
	assert.Equal(t, 1, timesOf(rail.BookedLine{EntryID: "1", At: minute(1)}, rail.BookedLine{EntryID: "1", At: minute(9)}))
	assert.Equal(t, 1, timesOf(rail.BookedLine{}, rail.BookedLine{EntryID: "1", At: minute(1)}))
}

func TestABreakSaysHowItsDifferenceWent(t *testing.T) {
	t.Parallel()
	c := comparer{route: route, now: minute(60)}
	for ours, then := range map[string]struct {
		was    Break
		theirs []rail.BookedLine
		want   ClearReason
	}{
		"returned": {Break{Transfer: id.New[id.Transfer]()}, []rail.BookedLine{lineOf(-10_000), lineOf(10_000)}, ReturnApplied},
		"credit":   {Break{Difference: Difference{Theirs: 10_000}}, []rail.BookedLine{lineOf(10_000)}, CreditReceived},
	} {
		then.was.ID, then.was.Reference = id.New[id.Break](), ours
		found := c.decide(batch{references: []string{ours}, ours: sides, stored: map[string]storedLines{ours: {uploaded: then.theirs}}, breaks: map[string]Break{ours: then.was}})
		require.Len(t, found.clearedBreaks, 1)
		assert.Equal(t, then.want, found.clearedBreaks[0].ClearedBecause)
	}
}
