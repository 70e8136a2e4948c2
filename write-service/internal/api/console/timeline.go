package console

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/staff"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
)

func (v *visit) timelineOf(about id.Transfer) ([]opsmodel.TimelineItem, error) {
	items, err := ask(v, staff.GetTimeline, about)
	if err != nil {
		return nil, err
	}
	return plainItems(items)
}

// plainItems passes a timeline through JSON. Its details have many Go types, and that leaves only the few that a page shows.
func plainItems(items []opsmodel.TimelineItem) (plain []opsmodel.TimelineItem, err error) {
	encoded, err := json.Marshal(items)
	if err != nil {
		return nil, err
	}
	err = json.Unmarshal(encoded, &plain)
	return plain, err
}

// event is a line of a timeline: a headline, a verdict, and whatever else was recorded.
type event struct {
	At       time.Time
	Kind     string
	Headline string
	Verdict  cell
	Operator string // who did it, if one did
	Details  []detail
	Repeats  int64 // how many more like it came straight after
}

func (e event) sameAs(other event) bool {
	return e.Headline == other.Headline && e.Verdict == other.Verdict && slices.Equal(e.Details, other.Details)
}

type detail struct {
	Name, Value string
	AsGiven     bool // it is not one of the console's own words
}

// givenDetails are named by the bank's settings, by another bank or by a caller.
var givenDetails = []string{"rules", "shadow", "route", "reference", "said", "code", "signature", "last_error"}

// members are the details of an item, whose names depend on its kind. What is taken is not shown again as a detail.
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
	// These details are shown in the table of calls, and so not in the timeline.
	ofCalls = append([]string{"started_at", "endpoint", "request_bytes", "http_status", "institution", "reference"}, stages...)
	amounts = []string{"amount", "per_transfer", "daily", "used", "receivable"}
	// The group of texts that names a detail's value.
	valueGroups = map[string]string{
		"reason": "reason", "code": "reason", "failure_point": "failure", "attention": "attention", "direction": "direction", "actor": "actor",
		"outcome": "forced", "verdict": "claim", "decided_by": "decided_by", "cause": "cause", "suggested_cause": "cause", "book_to": "book_to",
		"obsolete_reason": "obsolete", "repayment": "repayment", "claim_status": "claim",
	}
)

func (t locale) eventsOf(currency money.Currency, items []opsmodel.TimelineItem) (events []event) {
	for _, item := range items {
		m := members(maps.Clone(item.Details))
		e := event{At: item.At, Kind: item.Kind}
		e.Headline, e.Verdict = t.headline(item.Kind, m)
		e.Operator = m.take("operator_name") + m.take("service_name")
		if m["actor"] == "service" {
			e.Kind = "service"
		}
		if delete(m, "operator_id"); e.Operator != "" {
			delete(m, "actor")
		}
		delete(m, "currency")
		correlation := m.take("correlation_id")
		for _, name := range slices.Sorted(maps.Keys(m)) {
			e.Details = append(e.Details, detail{t.word("detail", name), t.valueOf(name, m[name], currency), slices.Contains(givenDetails, name)})
		}
		if correlation != "" {
			e.Details = append(e.Details, detail{t.say("detail.correlation_id"), correlation, true})
		}
		if last := len(events) - 1; last >= 0 && e.Kind == "rail" && e.sameAs(events[last]) {
			events[last].Repeats++
		} else {
			events = append(events, e)
		}
	}
	return events
}

func (t locale) headline(kind string, m members) (string, cell) {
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

func (t locale) valueOf(name string, value any, currency money.Currency) string {
	var parts []string
	switch value := value.(type) {
	case float64: // exact, since no amount passes 2^53
		if slices.Contains(amounts, name) {
			return t.money(money.Amount(value), currency)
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
		return cmp.Or(t.known("cleared", value), t.known(valueGroups[name], value), t.word("problem", value))
	}
	return strings.Join(parts, ", ")
}

// A bank that stays silent is asked hundreds of times, so only the first and the last calls are shown.
const callsAtEachEnd = 5

// call is one call to the network, with the time to each stage that it reached.
type call struct {
	StartedAt                                                   time.Time
	Call, Route, Reference, Status, Outcome, Code, FailurePoint string
	Skipped                                                     int64 // calls before it that are not shown
	Stages                                                      []stage
}

type stage struct {
	Name        string
	Millis      string  // from the start; empty if it was never reached
	From, Width float64 // of its bar, as percentages of the call
}

func callsOf(items []opsmodel.TimelineItem) (calls []call) {
	for _, item := range items {
		m := members(maps.Clone(item.Details))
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
			s := stage{Name: strings.TrimSuffix(name, "_at")}
			if at := timeOf(name); !at.IsZero() {
				after := at.Sub(c.StartedAt)
				end := max(reached, 100*after.Seconds()/whole.Seconds())
				s, reached = stage{s.Name, numbers.Sprintf("%.1f", 1000*after.Seconds()), reached, end - reached}, end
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
