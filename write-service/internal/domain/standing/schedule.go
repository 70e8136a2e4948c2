package standing

import (
	"errors"
	"iter"
	"slices"
	"time"

	"github.com/teambition/rrule-go"

	"github.com/wonjang/wonjang/write-service/internal/platform/calendar"
)

// Schedule says when an order falls due. Each of those times is an occurrence.
type Schedule struct {
	StartsAt time.Time
	Rule     string     // empty for an order that is paid once
	EndsAt   *time.Time // after which nothing falls due
}

// NewSchedule returns the schedule of a rule, or what is wrong with that.
func NewSchedule(startsAt time.Time, text string) (Schedule, error) {
	s := Schedule{StartsAt: startsAt, Rule: NormalRule(text)}
	r, err := parseRule(s.Rule)
	if err != nil {
		return s, err
	}
	s.EndsAt = r.until
	if _, has := s.First(); !has {
		return s, errors.New("gives no date at or after starts_at")
	}
	for at := range r.occurrences(startsAt, startsAt, calendar.Zone()) {
		if r.count == 0 {
			break
		}
		s.EndsAt, r.count = &at, r.count-1
	}
	return s, nil
}

// Recurs reports whether s has a rule.
func (s Schedule) Recurs() bool { return s.Rule != "" }

// Frequent reports whether s can fall due more than once a day.
func (s Schedule) Frequent() bool {
	r, err := parseRule(s.Rule)
	return err == nil && r.step() > 0 && r.step() < 24*time.Hour
}

// First returns the first occurrence, if there is any.
func (s Schedule) First() (time.Time, bool) { return s.After(s.StartsAt.Add(-time.Microsecond)) }

// After returns the first occurrence after a time, if there is one.
func (s Schedule) After(after time.Time) (time.Time, bool) {
	r, err := parseRule(s.Rule)
	if err != nil { // it has none, since a stored rule has been checked
		return s.StartsAt, s.StartsAt.After(after)
	}
	for at := range r.occurrences(s.StartsAt, after.Add(time.Microsecond), calendar.Zone()) {
		return at, s.EndsAt == nil || !at.After(*s.EndsAt)
	}
	return time.Time{}, false
}

// occurrences yields those of a rule that began at start, from a time on. The rule's own end is disregarded.
func (r rule) occurrences(start, from time.Time, zone *time.Location) iter.Seq[time.Time] {
	if from.Before(start) {
		from = start
	}
	return func(yield func(time.Time) bool) {
		if step := r.step(); step > 0 {
			for at := start.Add((from.Sub(start) + step - 1) / step * step); yield(at.UTC()); {
				at = at.Add(step)
			}
			return
		}
		// The day before, since a time that the clocks skip is moved on, perhaps past midnight.
		for shown := range r.wallTimes(calendar.WallTime(start.In(zone)), calendar.WallTime(from.In(zone)).AddDate(0, 0, -1)) {
			at := calendar.Instant(shown, zone).Add(time.Duration(start.Nanosecond())).UTC()
			if !at.Before(from) && !yield(at) {
				return
			}
		}
	}
}

// yearsAhead moves dates close to the year 9999, where the library stops looking. A rule that gives no more
// dates is then found out in milliseconds. The calendar repeats every 400 years, so nothing else changes.
const yearsAhead = 19 * 400

// wallTimes yields what the clocks show at each occurrence, from the rule's period in which from lies.
func (r rule) wallTimes(start, from time.Time) iter.Seq[time.Time] {
	options := withDefaultsOf(r.pattern, start)
	options.Dtstart = periodOf(options, start, from).AddDate(yearsAhead, 0, 0)

	// RFC 5545 passes over a month that lacks the 31st, but a customer means its last day. So
	// the last day of every month is asked for too, and is dropped where the month was long enough.
	var latest int
	if days := options.Bymonthday; len(options.Bysetpos) == 0 && !slices.Contains(days, -1) && slices.ContainsFunc(days, func(day int) bool { return day > 28 }) {
		latest, options.Bymonthday = slices.Max(days), append(slices.Clip(days), -1)
	}
	return func(yield func(time.Time) bool) {
		dates, err := rrule.NewRRule(options)
		if err != nil { // the same options have been checked
			return
		}
		next := dates.Iterator()
		for shown, more := next(); more; shown, more = next() {
			onlyAsLastDay := latest > 0 && shown.Day() > latest && shown.AddDate(0, 0, 1).Day() == 1
			if !onlyAsLastDay && !yield(shown.AddDate(-yearsAhead, 0, 0)) {
				return
			}
		}
	}
}

// withDefaultsOf fills in what a rule leaves to its start, so that it gives the same dates from any other.
func withDefaultsOf(o rrule.ROption, start time.Time) rrule.ROption {
	unlessGiven := func(part *[]int, value int) {
		if len(*part) == 0 {
			*part = []int{value}
		}
	}
	unlessGiven(&o.Byhour, start.Hour())
	unlessGiven(&o.Byminute, start.Minute())
	unlessGiven(&o.Bysecond, start.Second())
	switch weekday := [...]rrule.Weekday{rrule.SU, rrule.MO, rrule.TU, rrule.WE, rrule.TH, rrule.FR, rrule.SA}[start.Weekday()]; {
	case len(o.Byyearday)+len(o.Bymonthday)+len(o.Byweekday) > 0:
	case o.Freq == rrule.WEEKLY || len(o.Byweekno) > 0:
		o.Byweekday = []rrule.Weekday{weekday}
	case o.Freq == rrule.YEARLY:
		unlessGiven(&o.Bymonth, int(start.Month()))
		o.Bymonthday = []int{start.Day()}
	case o.Freq == rrule.MONTHLY:
		o.Bymonthday = []int{start.Day()}
	}
	return o
}

// periodOf returns the first day of a rule's last period that begins no later than a time, or else of its first period.
func periodOf(o rrule.ROption, start, at time.Time) time.Time {
	wholeSteps := func(units, step int) int { return max(units, 0) / step * step }
	first, daysInUnit := start.Truncate(24*time.Hour), 1
	switch o.Freq { //nolint:exhaustive // the rest count in days
	case rrule.YEARLY:
		return time.Date(start.Year()+wholeSteps(at.Year()-start.Year(), o.Interval), 1, 1, 0, 0, 0, 0, time.UTC)
	case rrule.MONTHLY:
		months := wholeSteps(12*(at.Year()-start.Year())+int(at.Month()-start.Month()), o.Interval)
		return time.Date(start.Year(), start.Month()+time.Month(months), 1, 0, 0, 0, 0, time.UTC)
	case rrule.WEEKLY:
		sinceWeekBegan := (int(start.Weekday()) + 6 - o.Wkst.Day()) % 7 // the library counts from Monday
		first, daysInUnit = first.AddDate(0, 0, -sinceWeekBegan), 7
	}
	return first.AddDate(0, 0, wholeSteps(int(at.Sub(first)/(24*time.Hour)), daysInUnit*o.Interval))
}
