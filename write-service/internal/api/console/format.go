package console

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"

	"github.com/wonjang/wonjang/write-service/internal/platform/calendar"
	"github.com/wonjang/wonjang/write-service/internal/platform/wording"
)

var numbers = message.NewPrinter(language.English) // Korean groups digits alike

func grouped[N int | int64](n N) string { return numbers.Sprintf("%d", n) }

func (t locale) money(minor money.Amount, currency money.Currency) string {
	return wording.Language(t).Money(minor, currency)
}

var decimal = wording.Decimal

func atTheBank(at time.Time, layout string) string {
	if at.IsZero() {
		return ""
	}
	return at.In(calendar.Zone()).Format(layout)
}

func moment(at time.Time) string { return atTheBank(at, time.DateTime) }

func instant(at time.Time) string { return atTheBank(at, time.DateTime+".000") }

// span writes a length of time in its two largest units.
func (t locale) span(d time.Duration) string {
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

func (t locale) age(since time.Time) string { return t.span(clock.Now().Sub(since)) }

// short keeps enough of the start of an id for the search to find it.
func short(text string) string { return id.Short(text) }

// toneOf returns the colour of a status, by what it asks of an operator.
func toneOf(code any) string {
	switch strings.ToLower(fmt.Sprint(code)) {
	case "posted", "settled", "approved", "allowed", "allow", "delivered", "active", "on", "won", "cleared":
		return "good"
	case "unknown", "pending", "received", "review", "challenge", "frozen", "paused", "open", "closed":
		return "wait"
	case "failed", "rejected", "declined", "block", "dead", "discarded", "not_sent", "never_sent", "never_processed", "failing":
		return "bad"
	case "reserved", "reversed", "returned", "running", "awaiting_verdict", "confirmed":
		return "info"
	}
	return "plain"
}
