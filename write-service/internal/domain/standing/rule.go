package standing

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/teambition/rrule-go"

	"github.com/wonjang/wonjang/write-service/internal/platform/calendar"
)

const (
	longestRule = 500
	// maxCount and maxInterval keep the work of following a rule small.
	maxCount, maxInterval = 1000, 1000
)

// rule is an RFC 5545 recurrence rule. Its end is kept apart from its pattern, which can then be followed from any date.
type rule struct {
	pattern rrule.ROption
	count   int
	until   *time.Time
}

var knownParts = strings.Fields("FREQ INTERVAL COUNT UNTIL BYSECOND BYMINUTE BYHOUR BYDAY BYMONTHDAY BYYEARDAY BYWEEKNO BYMONTH BYSETPOS WKST")

// NormalRule returns a rule in the form that is stored: in capitals, and without the name of its property.
func NormalRule(text string) string {
	return strings.TrimSuffix(strings.TrimPrefix(strings.ToUpper(strings.TrimSpace(text)), "RRULE:"), ";")
}

// parseRule reads a rule in its normal form. The library takes a part that is repeated or
// out of range without a word, so each is looked at here first.
func parseRule(text string) (r rule, err error) {
	if len(text) > longestRule {
		return r, fmt.Errorf("must be at most %d characters", longestRule)
	}
	var names, pattern []string
	for part := range strings.SplitSeq(text, ";") {
		name, value, _ := strings.Cut(part, "=")
		switch {
		case !slices.Contains(knownParts, name) || value == "" || strings.ContainsAny(value, "\n:"):
			return r, fmt.Errorf("must be an RFC 5545 rule such as FREQ=MONTHLY;BYMONTHDAY=25, whose parts are among %s", strings.Join(knownParts, ", "))
		case slices.Contains(names, name):
			return r, fmt.Errorf("has %s twice", name)
		case name == "COUNT":
			r.count, err = parseNumber(name, value, maxCount)
		case name == "UNTIL":
			r.until, err = parseUntil(value)
		case name == "INTERVAL":
			_, err = parseNumber(name, value, maxInterval)
			fallthrough
		default:
			pattern = append(pattern, part)
		}
		if names = append(names, name); err != nil {
			return r, err
		}
	}
	options, err := rrule.StrToROption(strings.Join(pattern, ";"))
	if err != nil {
		return r, fmt.Errorf("is not an RFC 5545 rule: %w", err)
	}
	r.pattern = *options
	r.pattern.Interval = max(r.pattern.Interval, 1)
	return r, r.check(names)
}

func parseNumber(name, value string, most int) (int, error) {
	number, err := strconv.Atoi(value)
	if err != nil || number < 1 || number > most {
		return 0, fmt.Errorf("must have its %s from 1 to %d", name, most)
	}
	return number, nil
}

// parseUntil reads a time in UTC, a time at the bank, or a date, all of which is included.
func parseUntil(value string) (*time.Time, error) {
	const lastInstant = time.Second - time.Microsecond // since occurrences keep the fraction of a second that starts_at has
	if at, err := time.Parse("20060102T150405Z", value); err == nil {
		return new(at.Add(lastInstant)), nil
	}
	if at, err := time.Parse("20060102T150405", value); err == nil {
		return new(calendar.Instant(at, calendar.Zone()).Add(lastInstant)), nil
	}
	if day, err := time.Parse("20060102", value); err == nil {
		return new(calendar.Midnight(day.AddDate(0, 0, 1)).Add(-time.Microsecond)), nil
	}
	return nil, errors.New("must have an UNTIL such as 20271231 or 20271231T150000Z")
}

// check refuses what RFC 5545 forbids, and what would pay several times in a row.
func (r rule) check(names []string) error {
	p, has := r.pattern, func(name string) bool { return slices.Contains(names, name) }
	byParts := len(slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !strings.HasPrefix(name, "BY") }))
	switch {
	case has("COUNT") && has("UNTIL"):
		return errors.New("cannot have both COUNT and UNTIL")
	case r.step() > 0 && byParts > 0:
		return errors.New("can have a part that starts with BY only if its FREQ is DAILY or longer")
	case len(p.Byhour) > 1 || len(p.Byminute) > 1 || len(p.Bysecond) > 1:
		return errors.New("can name only one time of day; make an order for each")
	case has("BYSETPOS") && byParts == 1, has("BYWEEKNO") && p.Freq != rrule.YEARLY, has("BYYEARDAY") && p.Freq != rrule.YEARLY,
		has("BYMONTHDAY") && p.Freq == rrule.WEEKLY,
		p.Freq > rrule.MONTHLY && slices.ContainsFunc(p.Byweekday, func(day rrule.Weekday) bool { return day.N() != 0 }):
		return errors.New("has parts that RFC 5545 does not allow together")
	case p.Freq == rrule.MONTHLY || has("BYMONTH"):
		if slices.ContainsFunc(p.Byweekday, func(day rrule.Weekday) bool { return max(day.N(), -day.N()) > 5 }) {
			return errors.New("has a BYDAY beyond the fifth of a month")
		}
	case slices.ContainsFunc(p.Byweekday, func(day rrule.Weekday) bool { return max(day.N(), -day.N()) > 52 }):
		return errors.New("has a BYDAY beyond the 52nd of a year")
	}
	if _, err := rrule.NewRRule(p); err != nil {
		return fmt.Errorf("is not an RFC 5545 rule: %w", err)
	}
	return nil
}

// step returns the time between occurrences of a rule that counts in hours or less, and zero for any other.
func (r rule) step() time.Duration {
	unit := map[rrule.Frequency]time.Duration{rrule.HOURLY: time.Hour, rrule.MINUTELY: time.Minute, rrule.SECONDLY: time.Second}[r.pattern.Freq]
	return unit * time.Duration(r.pattern.Interval)
}
