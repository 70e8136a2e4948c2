package console

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/money"

	"github.com/wonjang/wonjang/write-service/internal/calendar"
)

var numbers = message.NewPrinter(language.English) // Korean groups digits alike

func grouped[N int | int64](n N) string { return numbers.Sprintf("%d", n) }

// decimal writes an amount in major units, without passing through a float.
func decimal(minor int64, code string) string {
	places := money.Currency(code).Places()
	if places == 0 {
		return grouped(minor)
	}
	scale, sign := int64(math.Pow10(places)), ""
	whole, part := minor/scale, minor%scale
	if minor < 0 {
		whole, part, sign = -whole, -part, "-"
	}
	return fmt.Sprintf("%s%s.%0*d", sign, grouped(whole), places, part)
}

func (t tongue) money(minor int64, code string) string {
	if t == korean && code == "KRW" {
		return decimal(minor, code) + "원"
	}
	return decimal(minor, code) + " " + code
}

func inSeoul(at time.Time, layout string) string {
	if at.IsZero() {
		return ""
	}
	return at.In(calendar.Seoul).Format(layout)
}

func moment(at time.Time) string { return inSeoul(at, time.DateTime) }

func instant(at time.Time) string { return inSeoul(at, time.DateTime+".000") }

// spoken writes a time as one would say it to a customer.
func (t tongue) spoken(at time.Time) string { return inSeoul(at, t.say("layout.spoken")) }

// span writes a length of time in its two largest units.
func (t tongue) span(d time.Duration) string {
	seconds := int(max(d, 0).Seconds())
	part := func(unit string, n int) string { return t.say("span."+unit, strconv.Itoa(n)) }
	switch {
	case seconds < 60:
		return part("seconds", seconds)
	case seconds < 3600:
		return part("minutes", seconds/60)
	case seconds < 86400:
		return part("hours", seconds/3600) + " " + part("minutes", seconds%3600/60)
	}
	return part("days", seconds/86400) + " " + part("hours", seconds%86400/3600)
}

func (t tongue) age(since time.Time) string { return t.span(clock.Now().Sub(since)) }

// short keeps the ends of an id: its kind, and the part that differs from its neighbours'.
func short(id string) string {
	if kind, rest, found := strings.Cut(id, "_"); found && len(rest) > 8 {
		return kind + "_…" + rest[len(rest)-8:]
	}
	return id
}

// toneOf returns the colour of a status, by what it asks of an operator.
func toneOf(code any) string {
	switch strings.ToLower(fmt.Sprint(code)) {
	case "posted", "settled", "approved", "allowed", "allow", "delivered", "active", "on", "won", "cleared":
		return "good"
	case "unknown", "pending", "received", "review", "challenge", "frozen", "open", "closed":
		return "wait"
	case "failed", "rejected", "declined", "block", "dead", "not_sent", "never_sent", "never_processed", "failing":
		return "bad"
	case "reserved", "reversed", "returned", "running", "awaiting_verdict", "confirmed":
		return "info"
	}
	return "plain"
}
