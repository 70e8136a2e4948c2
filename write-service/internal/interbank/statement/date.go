package statement

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/wonjang/wonjang/write-service/internal/platform/calendar"
)

var (
	yearLeads  = regexp.MustCompile(`^(\d{4}) ?[-./년] ?(\d{1,2}) ?[-./월] ?(\d{1,2})(?: ?일|\.|\b|T)(.*)$`)
	digitsOnly = regexp.MustCompile(`^(\d{4})(\d{2})(\d{2})(\d{6}|\D.*|)$`)
	yearLast   = regexp.MustCompile(`^(\d{1,2})[-./] ?(\d{1,2})[-./] ?(\d{4}|\d{2})\b(.*)$`)
	namedMonth = regexp.MustCompile(`^(?:(\d{1,2})[ -]([A-Z]{3})[A-Z]*\.?|([A-Z]{3})[A-Z]*\.? (\d{1,2})),?[ -](\d{4})\b(.*)$`)
	weekday    = regexp.MustCompile(`^\(.{1,3}\)|^[월화수목금토일]요일`)
	timeOfDay  = regexp.MustCompile(`^(오전|오후|AM|PM)? ?(\d{1,2})(?:[:시] ?(\d{1,2})분?(?::? ?(\d{1,2})초?)?|(\d{2})(\d{2}))(\.\d{1,9})? ?(AM|PM)? ?(Z|KST|UTC|GMT|(?:UTC|GMT)?[+-]\d{1,2}(?::?\d{2})?)?$`)
)

// dateStyle is what a date's own text may leave open.
type dateStyle struct {
	zone  *time.Location // of a time with no offset
	order string         // of day, month and year, or "" if nobody has said
}

// parse reads a date, with or without a time. If the text has only a date, at is zero.
func (s dateStyle) parse(text string) (day, at time.Time, err error) {
	at, fault := s.instant(text)
	if fault == "" && (at.Year() < 1990 || at.Year() > 2200) {
		fault = notADate
	}
	if fault != "" {
		return day, time.Time{}, fault.with(text)
	}
	// Midnight counts as no time at all, because that is how spreadsheets write a bare date.
	if year, month, date := at.In(s.zone).Date(); at.Equal(time.Date(year, month, date, 0, 0, 0, 0, s.zone)) {
		return time.Date(year, month, date, 0, 0, 0, 0, time.UTC), time.Time{}, nil
	}
	return calendar.DayOf(at), at.Truncate(time.Microsecond), nil
}

// instant reads a time, or a date as its midnight.
func (s dateStyle) instant(text string) (at time.Time, fault Code) {
	// The usual layouts are tried first, because a large file comes from a program, and patterns are slow.
	iso := text
	if len(text) >= len(time.DateOnly) && (text[4] == '.' || text[4] == '/') && text[7] == text[4] {
		iso = text[:4] + "-" + text[5:7] + "-" + text[8:]
	}
	for _, layout := range []string{time.DateTime, time.RFC3339, time.DateOnly} {
		if at, err := time.ParseInLocation(layout, iso, s.zone); err == nil {
			return at, ""
		}
	}
	year, month, date, rest, fault := s.splitDate(strings.ToUpper(strings.Join(strings.Fields(norm.NFKC.String(text)), " ")))
	if fault != "" {
		return at, fault
	}
	at = time.Date(year, time.Month(month), date, 0, 0, 0, 0, s.zone)
	if at.Day() != date || int(at.Month()) != month {
		return at, notADate
	}
	if rest = strings.TrimLeft(weekday.ReplaceAllString(strings.TrimSpace(rest), ""), " ,T"); rest != "" {
		return withTimeOfDay(at, rest)
	}
	return at, ""
}

// splitDate reads the date at the start of a text, and returns the rest.
func (s dateStyle) splitDate(text string) (year, month, day int, rest string, fault Code) {
	for _, pattern := range []*regexp.Regexp{yearLeads, digitsOnly} {
		if p := pattern.FindStringSubmatch(text); p != nil {
			return atoi(p[1]), atoi(p[2]), atoi(p[3]), p[4], ""
		}
	}
	if p := namedMonth.FindStringSubmatch(text); p != nil {
		named, err := time.Parse("Jan", p[2]+p[3])
		if err != nil {
			return 0, 0, 0, "", notADate
		}
		return atoi(p[5]), int(named.Month()), atoi(p[1] + p[4]), p[6], ""
	}
	p := yearLast.FindStringSubmatch(text)
	if p == nil {
		return 0, 0, 0, "", notADate
	}
	first, second, shortYear := atoi(p[1]), atoi(p[2]), len(p[3]) == 2
	switch {
	case s.order == dayFirst:
		year, month, day = fullYear(p[3]), second, first
	case s.order == monthFirst:
		year, month, day = fullYear(p[3]), first, second
	case s.order == yearFirst && shortYear:
		year, month, day = fullYear(p[1]), second, atoi(p[3])
	case shortYear || first != second && max(first, second) <= 12:
		return 0, 0, 0, "", ambiguousDate
	default:
		return atoi(p[3]), min(first, second), max(first, second), p[4], ""
	}
	if month > 12 {
		fault = dateOutOfTurn
	}
	return year, month, day, p[4], fault
}

func fullYear(digits string) int {
	if len(digits) <= 2 {
		return 2000 + atoi(digits)
	}
	return atoi(digits)
}

func withTimeOfDay(midnight time.Time, text string) (at time.Time, fault Code) {
	p := timeOfDay.FindStringSubmatch(text)
	if p == nil {
		return midnight, notATime
	}
	hour, minute, second := atoi(p[2]), atoi(p[3]+p[5]), atoi(p[4]+p[6])
	if half := p[1] + p[8]; half != "" && hour <= 12 {
		if hour %= 12; half == "오후" || half == "PM" {
			hour += 12
		}
	}
	zone := midnight.Location()
	if p[9] != "" {
		zone = parseZone(p[9])
	}
	if hour > 23 || minute > 59 || second > 59 || zone == nil {
		return midnight, notATime
	}
	fraction, _ := time.ParseDuration("0" + p[7] + "s")
	return time.Date(midnight.Year(), midnight.Month(), midnight.Day(), hour, minute, second, int(fraction), zone), ""
}

// atoi reads a number, and returns zero for any other text.
func atoi(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}
