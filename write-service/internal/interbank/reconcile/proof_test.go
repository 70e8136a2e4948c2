package reconcile

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/interbank/statement"
)

func fetched(amount money.Amount) rail.BookedLine {
	return rail.BookedLine{Amount: amount, Currency: money.KRW, Times: 1, FetchedTimes: 1}
}

func sideWith(lines []rail.BookedLine) theirSide {
	return theirSide{lines: lines, fetched: onlyFetched(lines)}
}

func TestTheGatewayHasTheLastWord(t *testing.T) {
	t.Parallel()
	uploaded, hour := lineOf, []statement.Period{{From: minute(0), To: minute(60)}}
	reversal, arriving := fetched(-10_000), fetched(700)
	reversal.Doubtful, arriving.At = true, minute(59)
	for _, c := range []struct {
		ours           string
		coveredByFetch []statement.Period
		theirs         []rail.BookedLine
		want           string
	}{
		{"unknown", hour, []rail.BookedLine{fetched(-10_000)}, "proven paid"},
		{"unknown", hour, []rail.BookedLine{fetched(-10_000), uploaded(-510)}, "proven paid"},
		{"unknown", hour, []rail.BookedLine{reversal}, "other 0"},
		{"unknown", nil, []rail.BookedLine{uploaded(-10_000)}, "proven by upload"},
		{"unknown", hour, []rail.BookedLine{uploaded(-10_000)}, "missing_on_their_side 10000"},
		{"unknown", hour, []rail.BookedLine{fetched(-10_000), uploaded(10_000)}, "missing_on_their_side 10000"},
		{"unknown", hour, []rail.BookedLine{fetched(-10_000), fetched(10_000), uploaded(-10_000)}, "missing_on_their_side 10000"},

		{"failed", hour, []rail.BookedLine{fetched(-10_000), uploaded(10_000)}, "missing_on_our_side -10000 urgent=true"},
		{"posted", hour, []rail.BookedLine{uploaded(-10_000)}, "missing_on_their_side 10000"},
		{"nothing", hour, []rail.BookedLine{fetched(700), uploaded(-700)}, "missing_on_our_side 700"},
		{"nothing", hour, []rail.BookedLine{arriving, uploaded(-700)}, "in transit"},

		// An upload fills in a time that the gateway has not spoken for.
		{"posted", nil, []rail.BookedLine{uploaded(-10_000)}, "agreed"},
		{"posted", []statement.Period{{From: minute(30), To: minute(60)}}, []rail.BookedLine{uploaded(-10_000)}, "agreed"},
	} {
		v := comparer{route: route, covered: hour, coveredByFetch: c.coveredByFetch, now: minute(60)}.compare(sides[c.ours], sideWith(c.theirs))
		assert.Equal(t, c.want, summary(v), "%s against %+v", c.ours, c.theirs)
	}
}

func TestABankMayUseOneReferenceEveryDay(t *testing.T) {
	t.Parallel()
	var ours ourSide
	for range 2 * maxLines {
		ours = ours.withCredit(sentAnd("", transfer.Posted))
	}
	c := comparer{route: route, covered: []statement.Period{{From: minute(0), To: minute(60)}}, now: minute(60)}
	lines := slices.Repeat([]rail.BookedLine{fetched(10_000)}, 2*maxLines)
	assert.Equal(t, "agreed", summary(c.compare(ours, sideWith(lines))))
	assert.Equal(t, "missing_on_their_side -10000", summary(c.compare(ours, sideWith(lines[1:]))))
}

func TestARowThatIsCancelledLaterInItsFileIsStoredOnceAndProvesNothing(t *testing.T) {
	t.Parallel()
	paid, cancelled := lineOf(-10_000), rail.BookedLine{Day: minute(24 * 60), Amount: -10_000, Currency: money.KRW, Doubtful: true}
	paid.Reference, cancelled.Reference = "unknown", "unknown"

	found := comparer{route: route, now: minute(60)}.decide(batch{
		references: []string{"unknown"}, arrived: []rail.BookedLine{paid, cancelled}, ours: sides, stored: map[string]storedLines{},
	})

	require.Len(t, found.addedLines, 1)
	assert.True(t, found.addedLines[0].Doubtful)
	assert.Empty(t, found.revisedLines)
	assert.Equal(t, "other 0", summary(found.verdicts["unknown"]))
}
