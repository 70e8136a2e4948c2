package console

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
)

// event is a line of a timeline: a headline, a verdict, and whatever else was recorded.
type event struct {
	At       time.Time
	Kind     string
	Headline string
	Verdict  cell
	Details  []detail
	Repeats  int64 // how many more like it came straight after
}

func (e event) sameAs(other event) bool {
	return e.Headline == other.Headline && e.Verdict == other.Verdict && slices.Equal(e.Details, other.Details)
}

type detail struct{ Name, Value string }

// members are an item's, whose names depend on its kind. What is taken is not shown again as a detail.
type members map[string]any

func (m members) take(name string) string {
	value, has := m[name]
	if delete(m, name); !has {
		return ""
	}
	return fmt.Sprint(value)
}

var (
	stages = []string{"connected_at", "written_at", "first_byte_at", "done_at"}
	// The table of calls has these.
	ofCalls = append([]string{"started_at", "endpoint", "request_bytes", "http_status", "institution", "reference"}, stages...)
	amounts = []string{"amount", "per_transfer", "daily", "used", "receivable"}
	// The group of texts that names a detail's value.
	valueGroups = map[string]string{
		"reason": "reason", "code": "reason", "failure_point": "failure", "attention": "attention", "direction": "direction", "actor": "actor",
		"outcome": "forced", "verdict": "claim", "decided_by": "decided_by", "cause": "cause", "suggested_cause": "cause",
	}
)

func (t tongue) eventsOf(transfer opsclient.Transfer, items []opsclient.TimelineItem) (events []event) {
	for _, item := range items {
		m := members(maps.Clone(item.AdditionalProperties))
		e := event{At: item.At, Kind: item.Kind}
		e.Headline, e.Verdict = t.headline(item.Kind, m)
		delete(m, "currency")
		correlation := m.take("correlation_id")
		for _, name := range slices.Sorted(maps.Keys(m)) {
			e.Details = append(e.Details, detail{t.word("detail", name), t.valueOf(name, m[name], transfer.Currency)})
		}
		if correlation != "" {
			e.Details = append(e.Details, detail{t.say("detail.correlation_id"), correlation})
		}
		if last := len(events) - 1; last >= 0 && e.Kind == "rail" && e.sameAs(events[last]) {
			events[last].Repeats++
		} else {
			events = append(events, e)
		}
	}
	return events
}

func (t tongue) headline(kind string, m members) (string, cell) {
	switch kind {
	case "state":
		return "", t.pill("status", m.take("status"))
	case "risk":
		return "", t.pill("grade", m.take("grade"))
	case "limit":
		if m.take("exceeded") == "true" {
			return "", cell{Text: t.say("reason.limit_exceeded"), Tone: "bad"}
		}
		return "", cell{Text: t.say("event.within_limits"), Tone: "good"}
	case "posting":
		delete(m, "amount") // the entries have each transaction's own
		return t.word("posting", m.take("transaction_kind")), cell{}
	case "notification":
		delete(m, "notification_id")
		return t.word("notification", m.take("notification_kind")), t.pill("status", m.take("status"))
	}
	action := m.take("action")
	if action == "" {
		return t.say("event.signed_in"), cell{}
	}
	if m["call"] == nil {
		return t.word("action", action), t.pill("decision", m.take("decision"))
	}
	for _, name := range append([]string{"call", "actor", "decision"}, ofCalls...) {
		delete(m, name)
	}
	return t.word("action", action), t.pill("outcome", m.take("outcome"))
}

func (t tongue) valueOf(name string, value any, currency string) string {
	var parts []string
	switch value := value.(type) {
	case float64: // exact, since no amount passes 2^53
		if slices.Contains(amounts, name) {
			return t.money(int64(value), currency)
		}
		return grouped(int64(value))
	case []any:
		for _, each := range value {
			parts = append(parts, t.valueOf(name, each, currency))
		}
	case map[string]any:
		for _, inner := range slices.Sorted(maps.Keys(value)) {
			parts = append(parts, t.word("detail", inner)+" "+t.valueOf(inner, value[inner], currency))
		}
	default:
		return cmp.Or(t.known("cleared", value), t.word(valueGroups[name], value))
	}
	return strings.Join(parts, ", ")
}

// A bank that stays silent is asked hundreds of times.
const callsAtEachEnd = 5

// call is one call to the network, with the time to each stage that it reached.
type call struct {
	StartedAt                                                   time.Time
	Call, Route, Reference, Status, Outcome, Code, FailurePoint string
	Skipped                                                     int64 // calls before it that are not shown
	Stages                                                      []stage
}

type stage struct {
	Millis      string  // from the start; empty if it was never reached
	From, Width float64 // of its bar, as percentages of the call
}

func callsOf(items []opsclient.TimelineItem) (calls []call) {
	for _, item := range items {
		m := members(maps.Clone(item.AdditionalProperties))
		timeOf := func(name string) time.Time {
			text, _ := m[name].(string)
			at, _ := time.Parse(time.RFC3339, text) // zero if it is absent
			return at
		}
		c := call{
			StartedAt: timeOf("started_at"), Call: m.take("call"), Route: m.take("route"), Reference: m.take("reference"), Status: m.take("http_status"),
			Outcome: m.take("outcome"), Code: m.take("code"), FailurePoint: m.take("failure_point"),
		}
		if c.Call == "" {
			continue
		}
		whole, reached := max(timeOf("done_at").Sub(c.StartedAt), 1), 0.0
		for _, name := range stages {
			var s stage
			if at := timeOf(name); !at.IsZero() {
				after := at.Sub(c.StartedAt)
				end := max(reached, 100*after.Seconds()/whole.Seconds())
				s, reached = stage{numbers.Sprintf("%.1f", 1000*after.Seconds()), reached, end - reached}, end
			}
			c.Stages = append(c.Stages, s)
		}
		calls = append(calls, c)
	}
	if skipped := len(calls) - 2*callsAtEachEnd; skipped > 0 {
		calls = slices.Delete(calls, callsAtEachEnd, callsAtEachEnd+skipped)
		calls[callsAtEachEnd].Skipped = int64(skipped)
	}
	return calls
}
