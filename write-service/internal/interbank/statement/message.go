package statement

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
)

const maxArgument = 80

// Language is one in which messages are worded.
type Language string

// The languages.
const (
	English Language = "en"
	Korean  Language = "ko"
)

// wording is a text in both languages. {1} stands for the first argument.
type wording struct{ english, korean string }

func (w wording) in(language Language, args ...string) string {
	text := w.english
	if language == Korean {
		text = w.korean
	}
	var pairs []string
	for i, arg := range args {
		pairs = append(pairs, "{"+strconv.Itoa(i+1)+"}", arg)
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// Code names a kind of message. Messages are stored, so a code keeps its name and the order of its arguments.
type Code string

// The faults that reading a file in the other encoding would mend.
const (
	CodeNotUTF8  Code = "not_utf8"
	CodeNotCP949 Code = "not_cp949"
)

var wordings = map[Code]wording{}

func define(code Code, english, korean string) Code {
	if _, taken := wordings[code]; taken {
		panic("two messages have the code " + code)
	}
	wordings[code] = wording{english, korean}
	return code
}

// with returns a message, with its arguments in a form that is safe to store and to show.
func (c Code) with(args ...any) Message {
	m := Message{Code: c}
	for _, arg := range args {
		m.Args = append(m.Args, clean(fmt.Sprint(arg)))
	}
	return m
}

func clean(value string) string { return truncate(oneLine(value), maxArgument) }

// Place is a part of a file. The zero value is the whole file.
type Place struct {
	Member    string `json:"member,omitzero"` // of a ZIP
	Sheet     string `json:"sheet,omitzero"`
	Row       int    `json:"row,omitzero"`
	Entry     int    `json:"entry,omitzero"`     // of a camt message
	Line      int    `json:"line,omitzero"`      // of XML that is broken
	Statement int    `json:"statement,omitzero"` // of a camt message
}

// Number returns the number of the row or the entry, as Line.Row has it, or else zero.
func (p Place) Number() int { return cmp.Or(p.Row, p.Entry) }

// In words the place.
func (p Place) In(language Language) string {
	var parts []string
	add := func(present bool, value any, w wording) {
		if present {
			parts = append(parts, w.in(language, fmt.Sprint(value)))
		}
	}
	add(p.Member != "", p.Member, wording{`file "{1}"`, `파일 "{1}"`})
	add(p.Sheet != "", p.Sheet, wording{`sheet "{1}"`, `시트 "{1}"`})
	add(p.Statement != 0, p.Statement, wording{"statement {1}", "{1}번째 명세서"})
	add(p.Row != 0, p.Row, wording{"row {1}", "{1}행"})
	add(p.Entry != 0, p.Entry, wording{"entry {1}", "{1}번째 항목"})
	add(p.Line != 0, p.Line, wording{"line {1}", "{1}번째 줄"})
	return strings.Join(parts, ", ")
}

// Message is something said about a file: a fault, a warning, a question, or why a row was skipped.
// It is worded only when it is shown, in the reader's language.
type Message struct {
	Code  Code     `json:"code"`
	Where Place    `json:"where,omitzero"`
	Args  []string `json:"args,omitempty"`
	More  int      `json:"more,omitzero"` // how many others of its kind it stands for
}

// OtherRoute returns the warning that some of a file's references belong to another route than its own.
func OtherRoute(references int, other, route string) Message {
	return referencesOfOtherRoute.with(references, other, route)
}

// Reason words the message without its place.
func (m Message) Reason(language Language) string {
	w, known := wordings[m.Code]
	if !known { // a later release stored it
		return strings.Join(append([]string{string(m.Code)}, m.Args...), " ")
	}
	text := w.in(language, m.Args...)
	if m.More > 0 {
		text += wording{" (and {1} more like it)", " (같은 경우 {1}건 더 있음)"}.in(language, strconv.Itoa(m.More))
	}
	return text
}

// In words the message, after its place.
func (m Message) In(language Language) string {
	if m.Where == (Place{}) {
		return m.Reason(language)
	}
	return m.Where.In(language) + ": " + m.Reason(language)
}

func (m Message) String() string { return m.In(English) }

// Error lets a fault travel as an error inside the package. Read turns it into a Refusal.
func (m Message) Error() string { return m.String() }

// UnmarshalJSON also accepts a bare string, which is how earlier releases stored a warning.
func (m *Message) UnmarshalJSON(data []byte) error {
	if len(data) > 0 && data[0] == '"' {
		*m = Message{Code: plainText, Args: []string{""}}
		return json.Unmarshal(data, &m.Args[0])
	}
	type fields Message
	return json.Unmarshal(data, (*fields)(m))
}

// Texts words some messages. It never returns nil.
func Texts(messages []Message, language Language) []string {
	texts := make([]string, len(messages))
	for i, m := range messages {
		texts[i] = m.In(language)
	}
	return texts
}

func (m Message) at(where Place) Message {
	m.Where = where
	return m
}
