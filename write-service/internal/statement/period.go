package statement

import (
	"cmp"
	"time"

	"github.com/wonjang/wonjang/write-service/internal/calendar"
)

// longestPeriod keeps one mistyped year from calling years of payments missing.
const longestPeriod = 92 * 24 * time.Hour

// Period is a stretch of time. From is in it, and To is not.
type Period struct {
	From time.Time `json:"from"`
	To   time.Time `json:"to"`
}

// span is the time over which a file has lines.
type span struct {
	Period
	drawnAt time.Time // when the file says that it was made
	partial bool      // it is one page of several
}

func (s *span) extend(line Line) {
	from, to := line.At, line.At
	if line.At.IsZero() {
		from = calendar.Midnight(line.Day)
		to = from.Add(24 * time.Hour)
	}
	if s.From.IsZero() || from.Before(s.From) {
		s.From = from
	}
	if to.After(s.To) {
		s.To = to
	}
}

// settlePeriods decides of what time the file holds every line. It claims no
// more than the file shows, since a payment that is absent from that time is a break.
func (r *reading) settlePeriods() {
	const advice = "payments that it lacks are not looked for; give from and to"
	periods := r.Periods
	if len(periods) == 0 {
		shown := r.span.Period
		if shown.To.After(r.Now) && r.span.drawnAt.IsZero() && r.Period.To.IsZero() {
			r.warn("", "the file does not say how much of today it covers, so today's "+advice)
			shown.To = calendar.Midnight(calendar.DayOf(r.Now))
		}
		periods = []Period{shown}
	}
	switch {
	case r.Period != Period{}:
		periods = []Period{{cmp.Or(r.Period.From, periods[0].From), cmp.Or(r.Period.To, periods[len(periods)-1].To)}}
	case r.span.partial:
		r.warn("", "the file is one page of several, so "+advice+" with the last page")
		periods = nil
	}
	r.Periods = nil
	for _, p := range periods {
		for _, end := range []time.Time{r.Now, r.span.drawnAt} {
			if !end.IsZero() && p.To.After(end) {
				p.To = end
			}
		}
		switch {
		case p.From.IsZero() || !p.From.Before(p.To):
		case p.To.Sub(p.From) > longestPeriod:
			r.warn("", "the file spans more than 92 days, so "+advice)
		default:
			r.Periods = append(r.Periods, Period{p.From.UTC(), p.To.UTC()})
		}
	}
}
