package reconcile

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
	"github.com/wonjang/wonjang/write-service/internal/interbank/statement"
	"github.com/wonjang/wonjang/write-service/internal/platform/calendar"
)

// inFile returns lines as the nth file to come has them.
func inFile(n byte, lines ...rail.BookedLine) []rail.BookedLine {
	for i := range lines {
		lines[i].Statement, lines[i].Day = id.Statement{n}, calendar.DayOf(minute(0))
	}
	return lines
}

func bookedAt(m int, amount money.Amount) rail.BookedLine {
	line := lineOf(amount)
	line.At = minute(m)
	return line
}

func storedAs(files ...[]rail.BookedLine) (stored storedLines) {
	for _, line := range slices.Concat(files...) {
		if line.FetchedTimes > 0 {
			stored.merged = append(stored.merged, line)
		} else {
			stored.uploaded = append(stored.uploaded, line)
		}
	}
	return stored
}

func TestALaterFileReplacesOnlyAnotherVersionOfTheSameBooking(t *testing.T) {
	t.Parallel()
	type file = []rail.BookedLine
	for name, c := range map[string]struct {
		ours          string
		first, second file
		want          string
	}{
		"a corrected amount":                {"posted", file{lineOf(-30_000)}, file{lineOf(-21_000)}, "amount_mismatch -11000"},
		"a corrected fee":                   {"posted", file{lineOf(-10_000), lineOf(-5100)}, file{lineOf(-10_000), lineOf(-510)}, "fee -510"},
		"a fetch outranks an upload":        {"posted", file{lineOf(-30_000)}, file{fetched(-10_000)}, "agreed"},
		"a fee in a file of its own":        {"posted", file{lineOf(-10_000)}, file{lineOf(-510)}, "fee -510"},
		"a return in a later file":          {"posted", file{lineOf(-10_000)}, file{lineOf(9000)}, "return_not_applied 9000"},
		"bookings at two times":             {"posted", file{bookedAt(10, -10_000)}, file{bookedAt(20, -7)}, "amount_mismatch -7"},
		"two of the network's own":          {"posted", file{fetched(-10_000)}, file{fetched(-7)}, "amount_mismatch -7"},
		"a line that is left out":           {"posted", file{lineOf(-10_000), lineOf(-7)}, file{lineOf(-10_000)}, "amount_mismatch -7"},
		"an upload hides no fetch":          {"posted", file{fetched(-30_000)}, file{lineOf(-10_000)}, "amount_mismatch -20000"},
		"an upload shrinks no urgent break": {"failed", file{lineOf(-10_007)}, file{lineOf(-1)}, "missing_on_our_side -10008 urgent=true"},
		"an upload removes no duplicate":    {"posted", file{{Amount: -10_000, Currency: money.KRW, Times: 2}}, file{lineOf(-1)}, "amount_mismatch -10001"},
		"a fee hides no payment":            {"failed", file{lineOf(-10_000)}, file{lineOf(-510)}, "missing_on_our_side -10510 urgent=true"},
	} {
		comparer, ours := comparer{route: route, now: minute(60)}, sides[c.ours]
		theirs := comparer.theirSideOf(ours, storedAs(inFile(1, c.first...), inFile(2, c.second...)))
		assert.Equal(t, c.want, summary(comparer.compare(ours, theirs)), name)
	}
}

func TestNoUploadTakesAwayAFetchedLine(t *testing.T) {
	t.Parallel()
	c := comparer{route: route, now: minute(60)}
	theirs := c.theirSideOf(sides["failed"], storedAs(inFile(1, fetched(-10_000)), inFile(2, lineOf(-1)), inFile(3, fetched(-510))))
	assert.Equal(t, "missing_on_our_side -10510 urgent=true", summary(c.compare(sides["failed"], theirs)))
}

func TestUploadsFromBeforeEachKeptItsOwnLinesReplaceNothing(t *testing.T) {
	t.Parallel()
	c := comparer{route: route, now: minute(60)}
	theirs := c.theirSideOf(sides["posted"], storedLines{merged: slices.Concat(inFile(1, lineOf(-30_000)), inFile(2, lineOf(-10_000)))})
	assert.Equal(t, "amount_mismatch -30000", summary(c.compare(sides["posted"], theirs)), "the second may have had both")
}

func TestWhatOperatorsBookedOnAnUploadIsABreakOnceTheNetworkLacksIt(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		ours   string
		stored storedLines
		want   string
	}{
		"posted":   {"posted", storedAs(inFile(1, bookedAt(11, -10_000))), "missing_on_their_side 10000"},
		"returned": {"returned", storedAs(inFile(1, bookedAt(11, 10_000)), inFile(2, fetched(-10_000))), "missing_on_their_side -10000"},
	} {
		ours := sides[c.ours]
		ours.setByOperators = true
		// The operators acted at minute 20 or 30, and so after all that has been fetched.
		fetchedUntil := func(end int) changes {
			periods := []statement.Period{{From: minute(0), To: minute(end)}}
			return comparer{route: route, covered: periods, coveredByFetch: periods, now: minute(60)}.
				decide(batch{references: []string{"r"}, ours: map[string]ourSide{"r": ours}, stored: map[string]storedLines{"r": c.stored}})
		}
		before := fetchedUntil(10)
		assert.Equal(t, "agreed", summary(before.verdicts["r"]), name)
		assert.Len(t, before.watches, 1, name)
		later := []statement.Period{{From: minute(15), To: minute(60)}} // after an outage, the newest day is fetched first
		withGap := comparer{route: route, covered: later, coveredByFetch: later, now: minute(60)}.
			decide(batch{references: []string{"r"}, ours: map[string]ourSide{"r": ours}, stored: map[string]storedLines{"r": c.stored}})
		assert.Equal(t, 1, len(withGap.watches)+len(withGap.openedBreaks), name)
		assert.Equal(t, c.want, summary(fetchedUntil(15).verdicts["r"]), name)
	}
}
