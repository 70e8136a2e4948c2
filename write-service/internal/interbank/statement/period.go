package statement

import (
	"cmp"
	"slices"
	"time"

	"github.com/wonjang/wonjang/write-service/internal/platform/calendar"
)

// longestPeriod keeps one mistyped year from making years of payments look missing.
const longestPeriod = 92 * 24 * time.Hour

// Period is a stretch of time. It includes From, and excludes To.
type Period struct {
	From time.Time `json:"from"`
	To   time.Time `json:"to"`
}

// coverage is what a file shows of the time that it covers. Its Period runs from the earliest line to the latest.
type coverage struct {
	Period
	stated    []Period  // the periods that the file says that it covers
	createdAt time.Time // when the file says that it was made
	partial   Code      // why it may lack lines, if it may
}

func (c *coverage) extend(line Line, zone *time.Location) {
	from, to := line.At, line.At
	if line.At.IsZero() {
		from = midnightIn(zone, line.Day)
		to = from.AddDate(0, 0, 1)
	}
	if c.From.IsZero() || from.Before(c.From) {
		c.From = from
	}
	if to.After(c.To) {
		c.To = to
	}
}

// decidePeriods works out the times for which the file has every line. It claims no more than
// the file shows, because a payment that is absent from such a time becomes a break.
func (r *fileReader) decidePeriods() {
	if r.coverage.partial != "" && r.Period == (Period{}) {
		r.warn(Place{}, r.coverage.partial)
		return
	}
	periods := r.coverage.stated
	if len(periods) == 0 {
		shown := r.coverage.Period
		if shown.To.After(r.Now) && r.coverage.createdAt.IsZero() && r.Period.To.IsZero() {
			r.warn(Place{}, coversPartOfToday)
			shown.To = calendar.Midnight(calendar.DayOf(r.Now))
		}
		periods = []Period{shown}
	}
	if r.Period != (Period{}) {
		periods = []Period{{cmp.Or(r.Period.From, periods[0].From), cmp.Or(r.Period.To, periods[len(periods)-1].To)}}
	}
	for _, p := range periods {
		r.addPeriod(p)
	}
}

func (r *fileReader) addPeriod(p Period) {
	for _, end := range []time.Time{r.Now, r.coverage.createdAt} {
		if !end.IsZero() && p.To.After(end) {
			p.To = end
		}
	}
	switch p = (Period{p.From.UTC(), p.To.UTC()}); {
	case p.From.IsZero() || !p.From.Before(p.To) || slices.Contains(r.Periods, p):
	case p.To.Sub(p.From) > longestPeriod:
		r.warn(Place{}, periodTooLong)
	default:
		r.Periods = append(r.Periods, p)
	}
}
