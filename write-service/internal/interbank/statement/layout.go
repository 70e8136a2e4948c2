package statement

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"golang.org/x/text/unicode/norm"
)

// The limits of a layout.
const (
	maxLayoutBytes = 64 << 10
	maxAnswers     = 500
	maxSubject     = 200
)

// Layout is what people have said about how to read a route's files. It outranks the built-in
// headings and words. Its keys match a file's headings and values whatever their case and spacing.
type Layout struct {
	Columns   map[string]string `json:"columns,omitempty"`
	States    map[string]string `json:"states,omitempty"`
	Kinds     map[string]string `json:"kinds,omitempty"`
	Fee       string            `json:"fee,omitempty"`
	Zone      string            `json:"zone,omitempty"` // of times for which the file gives none
	DateOrder string            `json:"date_order,omitempty"`
	Debits    string            `json:"debits,omitempty"`   // the sign of an ordinary amount in a debit column
	Accounts  []string          `json:"accounts,omitempty"` // the names that the route's account goes by
}

// Topic is one of the things that a layout says.
type Topic string

// The topics.
const (
	TopicColumn    Topic = "column"
	TopicState     Topic = "state"
	TopicKind      Topic = "kind"
	TopicFee       Topic = "fee"
	TopicZone      Topic = "zone"
	TopicDateOrder Topic = "date_order"
	TopicDebits    Topic = "debits"
	TopicAccount   Topic = "account"
)

// What a layout may say of a state, a kind, a fee, a date and a debit.
const (
	booked    = "booked"
	notBooked = "not_booked"
	cancelled = "cancelled"
	ordinary  = "ordinary"
	moneyIn   = "in"
	moneyOut  = "out"
	reversal  = "reversal"
	total     = "total"

	onTop, inside                   = "on_top", "inside"
	dayFirst, monthFirst, yearFirst = "day_first", "month_first", "year_first"
	positive, negative              = "positive", "negative"
)

// choicesOf lists the answers to each topic. Any zone and any account may be given.
var choicesOf = map[Topic][]string{
	TopicColumn:    strings.Fields("date time zone amount debit credit fee balance currency state kind note reference other_reference account ignore"),
	TopicState:     {booked, notBooked, cancelled},
	TopicKind:      {ordinary, moneyIn, moneyOut, reversal, notBooked, cancelled, total},
	TopicFee:       {onTop, inside},
	TopicZone:      {"Asia/Seoul", "UTC"},
	TopicDateOrder: {dayFirst, monthFirst, yearFirst},
	TopicDebits:    {positive, negative},
}

// Answer is one thing that a layout says.
type Answer struct {
	Topic   Topic
	Subject string // the heading or the value, if the topic has one
	Choice  string
}

// ParseLayout reads and checks a layout's JSON.
func ParseLayout(text []byte) (l Layout, err error) {
	if len(text) > maxLayoutBytes {
		return l, &Refusal{Message: layoutTooLarge.with()}
	}
	if err := json.Unmarshal(text, &l, json.RejectUnknownMembers(true)); err != nil {
		var member string
		if misfit, isMisfit := errors.AsType[*json.SemanticError](err); isMisfit {
			member = string(misfit.JSONPointer)
		}
		return Layout{}, &Refusal{Message: layoutMalformed.with(cmp.Or(member, "/"))}
	}
	return l, l.Check()
}

// Answers lists all that the layout says.
func (l Layout) Answers() (answers []Answer) {
	addEach := func(topic Topic, meanings map[string]string) {
		for _, subject := range slices.Sorted(maps.Keys(meanings)) {
			answers = append(answers, Answer{topic, subject, meanings[subject]})
		}
	}
	addEach(TopicColumn, l.Columns)
	addEach(TopicState, l.States)
	addEach(TopicKind, l.Kinds)
	for _, a := range []Answer{{TopicFee, "", l.Fee}, {TopicZone, "", l.Zone}, {TopicDateOrder, "", l.DateOrder}, {TopicDebits, "", l.Debits}} {
		if a.Choice != "" {
			answers = append(answers, a)
		}
	}
	for _, account := range l.Accounts {
		answers = append(answers, Answer{TopicAccount, "", account})
	}
	return answers
}

// IsZero reports whether the layout says nothing.
func (l Layout) IsZero() bool { return len(l.Answers()) == 0 }

// Check returns a Refusal that names the first thing wrong with the layout, or nil.
func (l Layout) Check() error {
	_, err := l.meanings()
	return err
}

// With returns a copy of the layout that also has an answer.
func (l Layout) With(topic Topic, subject, choice string) (Layout, error) {
	if fault, wrong := (Answer{topic, subject, choice}).fault(); wrong {
		return l, &Refusal{Message: fault}
	}
	set := func(old map[string]string) map[string]string {
		meanings := map[string]string{}
		maps.Copy(meanings, old)
		maps.DeleteFunc(meanings, func(other, _ string) bool { return fold(other) == fold(subject) })
		meanings[subject] = choice
		return meanings
	}
	switch topic {
	case TopicColumn:
		l.Columns = set(l.Columns)
	case TopicState:
		l.States = set(l.States)
	case TopicKind:
		l.Kinds = set(l.Kinds)
	case TopicFee:
		l.Fee = choice
	case TopicZone:
		l.Zone = choice
	case TopicDateOrder:
		l.DateOrder = choice
	case TopicDebits:
		l.Debits = choice
	case TopicAccount:
		if !slices.Contains(l.Accounts, choice) {
			l.Accounts = append(slices.Clone(l.Accounts), choice)
		}
	}
	return l, l.Check()
}

func (a Answer) fault() (fault Message, wrong bool) {
	choices, known := choicesOf[a.Topic]
	switch {
	case utf8.RuneCountInString(a.Subject) > maxSubject || utf8.RuneCountInString(a.Choice) > maxSubject:
		return layoutTooLarge.with(), true
	case strings.TrimSpace(a.Subject) != oneLine(a.Subject), a.Choice != oneLine(a.Choice):
		return layoutMalformed.with(a.Subject + " " + a.Choice), true // a control character, which could not be stored
	case a.Topic == TopicAccount:
		return layoutAccount.with(a.Choice), normalise(a.Choice) == ""
	case a.Topic == TopicZone:
		return layoutZone.with(a.Choice), parseZone(a.Choice) == nil
	case !known:
		return layoutTopic.with(a.Topic), true
	}
	name := string(a.Topic)
	if a.Subject != "" {
		name += ` "` + a.Subject + `"`
	}
	fault = layoutChoice.with(name, a.Choice)
	fault.Args = append(fault.Args, strings.Join(choices, ", "))
	return fault, !slices.Contains(choices, a.Choice)
}

// meanings holds a layout's columns, states and kinds, for looking up.
type meanings map[subjectKey]string

type subjectKey struct {
	topic   Topic
	subject string // as fold gives it
}

func (l Layout) meanings() (meanings, error) {
	answers, all := l.Answers(), meanings{}
	if len(answers) > maxAnswers {
		return nil, &Refusal{Message: layoutTooLarge.with()}
	}
	for _, a := range answers {
		if fault, wrong := a.fault(); wrong {
			return nil, &Refusal{Message: fault}
		}
		key := subjectKey{a.Topic, fold(a.Subject)}
		if earlier, said := all[key]; said && earlier != a.Choice && a.Topic != TopicAccount {
			return nil, &Refusal{Message: layoutTwice.with(a.Subject)}
		}
		all[key] = a.Choice
	}
	return all, nil
}

// of returns what the layout says of a heading or a value, or "".
func (m meanings) of(topic Topic, subject string) string {
	if len(m) == 0 {
		return ""
	}
	return m[subjectKey{topic, fold(subject)}]
}

// subjectOf returns a heading or a value as a layout names it.
func subjectOf(text string) string { return truncate(oneLine(text), maxSubject) }

// fold removes the differences of case and spacing. Punctuation stays, as + and - may be two kinds.
func fold(text string) string {
	return strings.ToLower(strings.Join(strings.Fields(norm.NFKC.String(subjectOf(text))), ""))
}
