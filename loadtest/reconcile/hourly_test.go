package reconcile_test

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

// linesRead returns how many lines of the route's statements have been staged, or passed over as known.
func (s scene) linesRead(result string) int {
	found := regexp.MustCompile(`wonjang_statement_lines_total{result="` + result + `",route="` + s.route + `"} (\d+)`).
		FindStringSubmatch(drive.Metrics(s.t, s.Addresses.WriteMetrics))
	require.NotNil(s.t, found)
	return drive.Must(strconv.Atoi(found[1]))(s.t)
}

func (g *gateway) aFetchWorksOnlyOnWhatIsNew(s scene) {
	t := s.t
	midnight := drive.Must(time.ParseInLocation(time.DateOnly, today(0), seoul))(t)
	time.Sleep(time.Until(midnight.Add(2 * time.Minute))) // the day needs a past
	book := func(at time.Time, reference string, amount int64, marks string) {
		timed := tag("DtTm", at.In(seoul).Format(time.RFC3339))
		g.book(today(0), strings.Replace(entry(tag("TxId", reference), amount, marks), tag("Dt", today(0)), timed, 1))
	}
	fetch := func() [2]int {
		staged, known := s.linesRead("staged"), s.linesRead("known")
		s.fetch()
		return [2]int{s.linesRead("staged") - staged, s.linesRead("known") - known}
	}
	const earlier = 1000
	for i := range earlier / 2 { // in pairs that cancel out, and so open no break
		book(midnight, fmt.Sprint("early-", i), -5, booked)
		book(midnight, fmt.Sprint("early-", i), 5, booked)
	}
	drive.Must(s.Ledger().Exec(t.Context(), `UPDATE statement_routes SET vouched = '{}' WHERE route = $1`, s.route))(t) // as before the day's first fetch
	assert.Equal(t, [2]int{earlier, 0}, fetch())

	paid := s.pay(1000)
	book(time.Now(), paid.reference, -1000, booked+tag("AcctSvcrRef", "first"))
	sentAgain := map[bool]int{true: 0, false: earlier}[g.honoursSince]
	assert.Equal(t, [2]int{1, sentAgain}, fetch())
	assert.Equal(t, 1, s.count(`SELECT count(*) FROM statement_routes WHERE route = $1 AND vouched @> tstzrange($2, now() - interval '1 minute')`,
		s.route, midnight), "the day is covered with no gap")
	if g.refusesSince {
		return
	}

	// The network books a debit late, and undoes it now. It also books the payment a second time.
	book(midnight.Add(time.Minute), "undone", -70, booked)
	book(time.Now(), "undone", 70, reversal)
	book(time.Now(), paid.reference, -1000, booked+tag("AcctSvcrRef", "second"))
	assert.Contains(t, []int{3, 4}, fetch()[0], "the first booking is staged again if it is of the same minute")
	assert.Equal(t, 2, s.count(`SELECT count(*) FROM statement_lines WHERE route = $1 AND reference = 'undone'`, s.route))
	assert.Equal(t, []string{"duplicate 1000"}, told(s.breaks("open")))
	assert.Empty(t, s.breaks("cleared"))

	// Yesterday's hourly fetches covered all of it, and missed a line that was booked late.
	g.book(today(-1), entry(tag("TxId", "late"), -40, booked))
	drive.Must(s.Ledger().Exec(t.Context(), `WITH open AS (INSERT INTO open_days VALUES ($1, $3, '{}'))
		UPDATE statement_routes SET first_day = $3, vouched = vouched + tstzmultirange(tstzrange($2::timestamptz - interval '1 day', $2)) WHERE route = $1`,
		s.route, midnight, today(-1)))(t)
	assert.Equal(t, 1, fetch()[0])
	assert.Equal(t, []string{"duplicate 1000", "missing_on_our_side 40"}, told(s.breaks("open")))
	assert.Zero(t, fetch()[0], "an ended day is fetched whole once")
	assert.Equal(t, 1, s.count(`SELECT count(*) FROM open_days WHERE route = $1`, s.route))
}
