package console

import (
	"cmp"
	"net/url"
	"strings"
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/spreadsheet"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/staff"
)

// cell is one value in a table, for a page and for a spreadsheet alike.
type cell struct {
	Text     string
	Note     string // in smaller print
	Link     string
	NoteLink string
	Title    string
	Class    string
	Tone     string // makes the text a coloured label
	Flow     string // "in" or "out", of an amount that has a sign
	Tick     string // the id that a box before the text stands for

	value    any // for a spreadsheet, if it is not the text
	currency string
	extra    extra
}

// extra is a value that a spreadsheet has in a column of its own, after its cell's.
type extra struct {
	heading string
	value   any
}

func (c cell) beside(heading string, value any) cell {
	c.extra = extra{heading, value}
	return c
}

// withNoteOf adds a note that its column's heading does not cover.
func (c cell) withNoteOf(heading, note string) cell {
	c.value = cmp.Or(c.value, any(c.Text))
	return c.withNote(note).beside(heading, note)
}

// Typed reports whether the cell may hold a person's words or name, which can be in any script.
func (c cell) Typed() bool { return c.Class == "typed" || c.Class == "party" }

// maskable is userText, or says that the text is hidden from its reader.
func (t locale) maskable(text string) cell {
	if text == staff.Hidden {
		return cell{Note: t.say("claim.hidden")}
	}
	return userText(text)
}

func (c cell) withNote(note string) cell {
	c.Note = note
	return c
}

func plain(text string) cell { return cell{Text: text} }

// userText is what a person wrote.
func userText(text string) cell { return cell{Text: text, Class: "typed"} }

func code(text string) cell { return cell{Text: text, Class: "code"} }

func (t locale) pill(group string, value any) cell {
	return cell{Text: t.word(group, value), Tone: toneOf(value)}
}

func count[N int | int64](n N) cell {
	return cell{Text: grouped(n), Class: "number", value: int64(n)}
}

func (t locale) amount(minor money.Amount, currency money.Currency) cell {
	return cell{Text: t.money(minor, currency), Class: "number", value: figure(minor, currency), currency: string(currency)}
}

func figure(minor money.Amount, currency money.Currency) spreadsheet.Verbatim {
	return spreadsheet.Verbatim(strings.ReplaceAll(decimal(minor, currency), ",", ""))
}

func when(at time.Time) cell {
	return cell{Text: moment(at), Class: "time", value: spreadsheet.Verbatim(moment(at))}
}

// shortTime is a time so near that its year and seconds are left out.
func shortTime(at time.Time) cell {
	c := when(at)
	c.Text = atTheBank(at, "01-02 15:04")
	return c
}

// since shows how long something has waited, and since when.
func (t locale) since(at time.Time) cell {
	return cell{Text: t.age(at), Note: moment(at), Class: "time", value: spreadsheet.Verbatim(t.age(at))}.beside("since", when(at).value)
}

// link leads to the page of one thing in a section.
func link(section, name string) cell {
	return cell{Text: short(name), Title: name, Link: home + "/" + section + "/" + url.PathEscape(name), Class: "code", value: name}
}

// linkTo is link for a thing that has an id. It is empty for the zero id.
func linkTo[T id.Any](section string, to T) cell {
	if [16]byte(to) == [16]byte{} {
		return cell{}
	}
	return link(section, to.String())
}

func transferLink(to id.Transfer) cell { return linkTo("transfers", to) }

// accountLink leads to the search for an account's transfers.
func accountLink(to id.Account) cell {
	c := linkTo("transfers", to)
	if !to.IsZero() {
		c.Link = amend(home+"/transfers", "q", to.String())
	}
	return c
}
