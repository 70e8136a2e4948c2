package standing

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/teambition/rrule-go"
	"pgregory.net/rapid"

	"github.com/wonjang/wonjang/write-service/internal/platform/calendar"
)

const minutes = "2006-01-02 15:04"

func inSeoul(text string) time.Time {
	at, _ := time.ParseInLocation(minutes, text, calendar.Seoul)
	return at
}

// datesOf returns a schedule's first five occurrences, as a customer would be told them.
func datesOf(s Schedule) string {
	var dates []string
	for at, has := s.First(); has && len(dates) < 5; at, has = s.After(at) {
		dates = append(dates, at.In(calendar.Seoul).Format(minutes)[2:])
	}
	return strings.ReplaceAll(strings.Join(dates, ", "), " 09:00", "")
}

func TestRulesGiveTheDatesThatACustomerMeans(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ start, rule, want string }{
		{"2027-01-31 09:00", "FREQ=MONTHLY", "27-01-31, 27-02-28, 27-03-31, 27-04-30, 27-05-31"},
		{"2027-12-01 09:00", "FREQ=MONTHLY;BYMONTHDAY=30", "27-12-30, 28-01-30, 28-02-29, 28-03-30, 28-04-30"},
		{"2027-01-20 09:00", "FREQ=MONTHLY;BYMONTHDAY=15,31", "27-01-31, 27-02-15, 27-02-28, 27-03-15, 27-03-31"},
		{"2027-02-01 09:00", "FREQ=MONTHLY;BYMONTHDAY=30,31;COUNT=3", "27-02-28, 27-03-30, 27-03-31"},
		{"2028-02-29 09:00", "FREQ=YEARLY", "28-02-29, 29-02-28, 30-02-28, 31-02-28, 32-02-29"},
		{"2027-01-01 09:00", "FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1;COUNT=3", "27-01-29, 27-02-26, 27-03-31"},
		{"2027-01-01 09:00", "rrule:freq=weekly;interval=2;until=20270129;", "27-01-01, 27-01-15, 27-01-29"},
		{"2027-01-01 09:00", "FREQ=DAILY;UNTIL=20270103T000000Z", "27-01-01, 27-01-02, 27-01-03"},
		{"2027-01-01 09:00", "FREQ=DAILY;UNTIL=20270103T085959", "27-01-01, 27-01-02"},
		{"2027-01-01 09:00", "FREQ=DAILY;BYHOUR=8;BYMINUTE=30;COUNT=2", "27-01-02 08:30, 27-01-03 08:30"},
		// In UTC this is still the last day of January.
		{"2027-02-01 00:30", "FREQ=MONTHLY;COUNT=2", "27-02-01 00:30, 27-03-01 00:30"},
		{"2027-01-01 09:00", "FREQ=HOURLY;INTERVAL=36;COUNT=3", "27-01-01, 27-01-02 21:00, 27-01-04"},
	} {
		s, err := NewSchedule(inSeoul(c.start), c.rule)
		require.NoError(t, err, c.rule)
		assert.Equal(t, c.want, datesOf(s), c.rule)
	}
	assert.Equal(t, "27-01-01", datesOf(Schedule{StartsAt: inSeoul("2027-01-01 09:00")}))
}

func TestABadRuleIsRefusedWithItsFault(t *testing.T) {
	t.Parallel()
	for text, complaint := range map[string]string{
		"":                                       "such as FREQ=MONTHLY",
		"monthly":                                "such as FREQ=MONTHLY",
		"DTSTART=20270101T000000Z;FREQ=DAILY":    "whose parts are among",
		"FREQ=YEARLY;BYEASTER=0":                 "whose parts are among",
		"COUNT=3":                                "not an RFC 5545 rule",
		"FREQ=FORTNIGHTLY":                       "not an RFC 5545 rule",
		"FREQ=MONTHLY;BYMONTHDAY=32":             "not an RFC 5545 rule",
		"FREQ=DAILY;FREQ=WEEKLY":                 "FREQ twice",
		"FREQ=DAILY;COUNT=0":                     "COUNT from 1 to 1000",
		"FREQ=DAILY;INTERVAL=0":                  "INTERVAL from 1 to 1000",
		"FREQ=DAILY;COUNT=2;UNTIL=20280101":      "both COUNT and UNTIL",
		"FREQ=DAILY;UNTIL=2028-01-01":            "UNTIL such as",
		"FREQ=SECONDLY;BYMONTH=2":                "DAILY or longer",
		"FREQ=DAILY;BYHOUR=9,18":                 "one time of day",
		"FREQ=WEEKLY;BYDAY=2MO":                  "not allow together",
		"FREQ=MONTHLY;BYDAY=9MO":                 "beyond the fifth",
		"FREQ=DAILY;UNTIL=20261231":              "gives no date",
		"FREQ=DAILY;INTERVAL=7;BYDAY=MO":         "gives no date",
		"FREQ=YEARLY;BYMONTH=2;BYYEARDAY=100":    "gives no date",
		"FREQ=DAILY;" + strings.Repeat("X", 500): "at most 500",
	} {
		_, err := NewSchedule(inSeoul("2027-01-01 09:00"), text)
		assert.ErrorContains(t, err, complaint, text)
	}
}

func TestSummerTimeKeepsTheHourAndLosesNoPayment(t *testing.T) {
	t.Parallel()
	newYork, err := time.LoadLocation("America/New_York")
	require.NoError(t, err)
	daily, err := parseRule("FREQ=DAILY")
	require.NoError(t, err)
	three := func(start time.Time) (shown []string) {
		for at := range daily.occurrences(start, start, newYork) {
			if shown = append(shown, at.In(newYork).Format("Jan 2 15:04 MST")); len(shown) == 3 {
				break
			}
		}
		return shown
	}
	assert.Equal(t, []string{"Mar 13 02:30 EST", "Mar 14 03:30 EDT", "Mar 15 02:30 EDT"}, three(time.Date(2027, 3, 13, 2, 30, 0, 0, newYork)))
	assert.Equal(t, []string{"Nov 6 01:30 EDT", "Nov 7 01:30 EDT", "Nov 8 01:30 EST"}, three(time.Date(2027, 11, 6, 1, 30, 0, 0, newYork)))
}

// A schedule picks a rule up in the middle, so that an old order costs no more than a new one.
func TestARuleGivesTheSameDatesFromAnywhereAsFromItsStart(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.SampledFrom([]string{
			"FREQ=DAILY", "FREQ=DAILY;BYDAY=MO,TU,WE,TH,FR,SA,SU;BYMONTH=1,7", "FREQ=WEEKLY", "FREQ=WEEKLY;BYDAY=SU,TU", "FREQ=WEEKLY;BYDAY=SU,TU;WKST=SU",
			"FREQ=MONTHLY", "FREQ=MONTHLY;BYMONTHDAY=1,-1", "FREQ=MONTHLY;BYDAY=2FR,-1MO", "FREQ=YEARLY", "FREQ=YEARLY;BYMONTH=3,9", "FREQ=YEARLY;BYWEEKNO=20;BYDAY=WE",
		}).Draw(t, "rule") + fmt.Sprint(";INTERVAL=", rapid.IntRange(1, 5).Draw(t, "interval"))
		start := time.Date(2027, time.Month(rapid.IntRange(1, 12).Draw(t, "month")), rapid.IntRange(1, 28).Draw(t, "day"), rapid.IntRange(0, 23).Draw(t, "hour"), 5, 7, 0, calendar.Seoul)
		after := start.Add(time.Duration(rapid.IntRange(-48, 24*3650).Draw(t, "hours later")) * time.Hour)

		options, err := rrule.StrToROption(text)
		require.NoError(t, err)
		options.Dtstart = start
		whole, err := rrule.NewRRule(*options)
		require.NoError(t, err)
		got, has := Schedule{StartsAt: start, Rule: text}.After(after)
		require.True(t, has)
		require.Equal(t, whole.After(after, false).UTC(), got)
	})
}

func TestAnOccurrenceIsTriedOnItsOwnDayAndNeverLongAfter(t *testing.T) {
	t.Parallel()
	due := Occurrence{At: inSeoul("2027-01-25 09:00")}
	retry := func(now string) string {
		at, again := due.RetryAt(inSeoul(now), 30*time.Minute)
		return fmt.Sprint(at.In(calendar.Seoul).Format(minutes), " ", again)
	}
	assert.Equal(t, "2027-01-25 09:30 true", retry("2027-01-25 09:00"))
	assert.Equal(t, "2027-01-25 23:55 true", retry("2027-01-25 23:40"))
	assert.Equal(t, "2027-01-25 23:55 false", retry("2027-01-25 23:55"))

	assert.False(t, due.Stale(inSeoul("2027-01-26 08:59")))
	assert.True(t, due.Stale(inSeoul("2027-01-26 09:00")))
	due.Next = new(inSeoul("2027-01-25 10:00"))
	assert.True(t, due.Stale(*due.Next))
}

// It is not parallel, since it changes the bank's zone.
func TestTheLastTryOnADayOf25HoursIsNotStale(t *testing.T) {
	require.NoError(t, calendar.SetZone("Europe/London"))
	t.Cleanup(func() { require.NoError(t, calendar.SetZone(calendar.Seoul.String())) })
	due := Occurrence{At: time.Date(2027, 10, 31, 0, 0, 0, 0, calendar.Zone())}
	last, again := due.RetryAt(due.At.Add(24*time.Hour+40*time.Minute), 30*time.Minute)
	require.True(t, again)
	assert.False(t, due.Stale(last))
	assert.True(t, due.Stale(due.At.Add(25*time.Hour)))
}
