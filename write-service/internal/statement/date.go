package statement

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/wonjang/wonjang/write-service/internal/calendar"
)

var (
	errNotADate      = errors.New("is not a date; write it like 2026-03-04")
	errNotATime      = errors.New("does not end in a time of day, such as 09:30:00")
	errAmbiguousDate = errors.New("is ambiguous, as the order of day, month and year is not clear; write it like 2026-03-04")

	yearFirst  = regexp.MustCompile(`^(\d{4}) ?[-./년] ?(\d{1,2}) ?[-./월] ?(\d{1,2})(?: ?일|\.|\b|T)(.*)$`)
	packed     = regexp.MustCompile(`^(\d{4})(\d{2})(\d{2})(\d{6}|\D.*|)$`)
	yearLast   = regexp.MustCompile(`^(\d{1,2})[-./] ?(\d{1,2})[-./] ?(\d{4}|\d{2})\b(.*)$`)
	namedMonth = regexp.MustCompile(`^(?:(\d{1,2})[ -]([A-Z]{3})[A-Z]*\.?|([A-Z]{3})[A-Z]*\.? (\d{1,2})),?[ -](\d{4})\b(.*)$`)
	weekday    = regexp.MustCompile(`^\(.{1,3}\)|^[월화수목금토일]요일`)
	clock      = regexp.MustCompile(`^(오전|오후|AM|PM)? ?(\d{1,2})(?:[:시] ?(\d{1,2})분?(?::? ?(\d{1,2})초?)?|(\d{2})(\d{2}))(\.\d{1,9})? ?(AM|PM)? ?(Z|UTC|KST|[+-]\d{2}:?\d{2})?$`)
)

// parseMoment reads a date, with or without a time. A time with no offset is Seoul's.
// The instant is zero if there is only a day.
func parseMoment(text string) (day, at time.Time, err error) {
	// Programs write these, and a large file comes from a program.
	iso := text
	if len(text) >= len(time.DateOnly) && (text[4] == '.' || text[4] == '/') && text[7] == text[4] {
		iso = text[:4] + "-" + text[5:7] + "-" + text[8:]
	}
	for _, layout := range []string{time.DateTime, time.RFC3339, time.DateOnly} {
		if at, err := time.ParseInLocation(layout, iso, calendar.Seoul); err == nil {
			return momentOf(at)
		}
	}
	year, month, date, rest, err := splitDate(strings.ToUpper(strings.Join(strings.Fields(norm.NFKC.String(text)), " ")))
	if err != nil {
		return day, at, err
	}
	at = time.Date(year, time.Month(month), date, 0, 0, 0, 0, calendar.Seoul)
	if at.Day() != date || int(at.Month()) != month {
		return day, at, errNotADate
	}
	if rest = strings.TrimLeft(weekday.ReplaceAllString(strings.TrimSpace(rest), ""), " ,T"); rest != "" {
		if at, err = withClock(at, rest); err != nil {
			return day, at, err
		}
	}
	return momentOf(at)
}

// momentOf takes midnight for no time at all, as spreadsheets write a bare date so.
func momentOf(instant time.Time) (day, at time.Time, err error) {
	if day = calendar.DayOf(instant); day.Year() < 1990 || day.Year() > 2200 {
		return day, at, errNotADate
	}
	if instant.Equal(calendar.Midnight(day)) {
		return day, at, nil
	}
	return day, instant.Truncate(time.Microsecond), nil
}

func splitDate(text string) (year, month, day int, rest string, err error) {
	for _, pattern := range []*regexp.Regexp{yearFirst, packed} {
		if p := pattern.FindStringSubmatch(text); p != nil {
			return number(p[1]), number(p[2]), number(p[3]), p[4], nil
		}
	}
	if p := namedMonth.FindStringSubmatch(text); p != nil {
		named, err := time.Parse("Jan", p[2]+p[3])
		if err != nil {
			return 0, 0, 0, "", errNotADate
		}
		return number(p[5]), int(named.Month()), number(p[1] + p[4]), p[6], nil
	}
	p := yearLast.FindStringSubmatch(text)
	if p == nil {
		return 0, 0, 0, "", errNotADate
	}
	first, second := number(p[1]), number(p[2])
	if len(p[3]) == 2 || first != second && max(first, second) <= 12 {
		return 0, 0, 0, "", errAmbiguousDate
	}
	return number(p[3]), min(first, second), max(first, second), p[4], nil
}

func withClock(midnight time.Time, text string) (time.Time, error) {
	p := clock.FindStringSubmatch(text)
	if p == nil {
		return midnight, errNotATime
	}
	hour, minute, second := number(p[2]), number(p[3]+p[5]), number(p[4]+p[6])
	if half := p[1] + p[8]; half != "" && hour <= 12 {
		if hour %= 12; half == "오후" || half == "PM" {
			hour += 12
		}
	}
	if hour > 23 || minute > 59 || second > 59 {
		return midnight, errNotATime
	}
	zone := calendar.Seoul
	switch offset := strings.ReplaceAll(p[9], ":", ""); offset {
	case "", "KST":
	case "Z", "UTC":
		zone = time.UTC
	default:
		zone = time.FixedZone("", number(offset[:3])*3600+number(offset[:1]+offset[3:])*60)
	}
	fraction, _ := time.ParseDuration("0" + p[7] + "s")
	return time.Date(midnight.Year(), midnight.Month(), midnight.Day(), hour, minute, second, int(fraction), zone), nil
}

// number reads digits that a pattern has matched. None at all are zero.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}
