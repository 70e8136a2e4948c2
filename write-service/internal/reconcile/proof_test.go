package reconcile

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/statement"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

func fetched(amount money.Amount) Line {
	return Line{Amount: amount, Currency: money.KRW, Times: 1, Fetched: 1}
}

func TestTheGatewayHasTheLastWord(t *testing.T) {
	t.Parallel()
	uploaded, hour := lineOf, []statement.Period{{From: minute(0), To: minute(60)}}
	reversal, arriving := fetched(-10_000), fetched(700)
	reversal.Doubtful, arriving.At = true, minute(59)
	for _, c := range []struct {
		ours    string
		vouched []statement.Period
		theirs  []Line
		want    string
	}{
		{"unknown", hour, []Line{fetched(-10_000)}, "settles"},
		{"unknown", hour, []Line{fetched(-10_000), uploaded(-510)}, "settles"},
		{"unknown", hour, []Line{reversal}, "other 0"},
		{"unknown", nil, []Line{uploaded(-10_000)}, "proposes"},
		{"unknown", hour, []Line{uploaded(-10_000)}, "missing_on_their_side 10000"},
		{"unknown", hour, []Line{fetched(-10_000), uploaded(10_000)}, "missing_on_their_side 10000"},
		{"unknown", hour, []Line{fetched(-10_000), fetched(10_000), uploaded(-10_000)}, "missing_on_their_side 10000"},

		{"failed", hour, []Line{fetched(-10_000), uploaded(10_000)}, "missing_on_our_side -10000 urgent=true"},
		{"posted", hour, []Line{uploaded(-10_000)}, "missing_on_their_side 10000"},
		{"nothing", hour, []Line{fetched(700), uploaded(-700)}, "missing_on_our_side 700"},
		{"nothing", hour, []Line{arriving, uploaded(-700)}, "waits"},

		// An upload fills in a time that the gateway has not spoken for.
		{"posted", nil, []Line{uploaded(-10_000)}, "agreed"},
		{"posted", []statement.Period{{From: minute(30), To: minute(60)}}, []Line{uploaded(-10_000)}, "agreed"},
	} {
		v := comparison{route: route, covered: hour, vouched: c.vouched, now: minute(60)}.weigh(positions[c.ours], c.theirs)
		assert.Equal(t, c.want, told(v), "%s against %+v", c.ours, c.theirs)
	}
}

func TestABankMayUseOneReferenceEveryDay(t *testing.T) {
	t.Parallel()
	var ours position
	for range 2 * maxLines {
		ours = ours.withCredit(sentAnd("", transfer.Posted))
	}
	c := comparison{route: route, covered: []statement.Period{{From: minute(0), To: minute(60)}}, now: minute(60)}
	lines := slices.Repeat([]Line{fetched(10_000)}, 2*maxLines)
	assert.Equal(t, "agreed", told(c.weigh(ours, lines)))
	assert.Equal(t, "missing_on_their_side -10000", told(c.weigh(ours, lines[1:])))
}

func TestARowThatIsCancelledLaterInItsFileIsStoredOnceAndProvesNothing(t *testing.T) {
	t.Parallel()
	paid, cancelled := lineOf(-10_000), Line{Day: minute(24 * 60), Amount: -10_000, Currency: money.KRW, Doubtful: true}
	paid.Reference, cancelled.Reference = "unknown", "unknown"

	found := comparison{route: route, now: minute(60)}.decide([]string{"unknown"}, []Line{paid, cancelled}, positions, map[string][]Line{}, nil)

	require.Len(t, found.added, 1)
	assert.True(t, found.added[0].Doubtful)
	assert.Empty(t, found.revised)
	assert.Equal(t, "other 0", told(found.verdicts["unknown"]))
}
