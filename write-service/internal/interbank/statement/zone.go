package statement

import (
	"regexp"
	"strings"
	"time"

	"github.com/wonjang/wonjang/write-service/internal/platform/calendar"
)

var (
	zoneOffset = regexp.MustCompile(`^(?:UTC|GMT)? ?([+-])(\d{1,2})(?::?([0-5]\d))?$`)
	// zoneInText finds a zone in a heading or a title, in capitals.
	zoneInText = regexp.MustCompile(`(?:^|[^A-Z])((?:UTC|GMT)(?: ?[+-]\d{1,2}(?::?\d{2})?)?|KST)(?:$|[^A-Z])`)
)

// parseZone reads UTC, an offset, or a name such as Europe/London. It returns nil for
// any other text, since an abbreviation such as CST stands for several zones.
func parseZone(text string) *time.Location {
	name := strings.ToUpper(strings.TrimSpace(text))
	switch name {
	case "Z", "UTC", "GMT":
		return time.UTC
	case "KST", "ASIA/SEOUL", "한국시간":
		return calendar.Seoul
	}
	if p := zoneOffset.FindStringSubmatch(name); p != nil && atoi(p[2]) <= 14 {
		return time.FixedZone("", atoi(p[1]+p[2])*3600+atoi(p[1]+p[3])*60)
	}
	if !strings.Contains(text, "/") {
		return nil
	}
	zone, _ := time.LoadLocation(text) // nil if there is no such zone
	return zone
}

// zoneNamedIn returns the zone that a heading or a title mentions, or nil.
func zoneNamedIn(text string) *time.Location {
	if p := zoneInText.FindStringSubmatch(strings.ToUpper(text)); p != nil {
		return parseZone(p[1])
	}
	return nil
}

func midnightIn(zone *time.Location, day time.Time) time.Time {
	return calendar.Instant(time.Date(day.Year(), day.Month(), day.Day(), 0, 0, 0, 0, time.UTC), zone)
}
