package console

import (
	"net/url"
	"strings"
	"time"

	"github.com/wonjang/wonjang/write-service/internal/spreadsheet"
)

// cell is one value in a table, for a page and for a spreadsheet alike.
type cell struct {
	Text  string
	Note  string // in smaller print
	Link  string
	Title string
	Class string
	Tone  string // makes the text a coloured label

	value    any // for a spreadsheet, if it is not the text
	currency string
}

func (c cell) noting(note string) cell {
	c.Note = note
	return c
}

func plain(text string) cell { return cell{Text: text} }

// typed is what a person wrote.
func typed(text string) cell { return cell{Text: text, Class: "typed"} }

func code(text string) cell { return cell{Text: text, Class: "code"} }

func (t tongue) pill(group string, value any) cell {
	return cell{Text: t.word(group, value), Tone: toneOf(value)}
}

func count[N int | int64](n N) cell {
	return cell{Text: grouped(n), Class: "number", value: int64(n)}
}

func (t tongue) amount(minor int64, currency string) cell {
	return cell{Text: t.money(minor, currency), Class: "number", value: figure(minor, currency), currency: currency}
}

func figure(minor int64, currency string) spreadsheet.Verbatim {
	return spreadsheet.Verbatim(strings.ReplaceAll(decimal(minor, currency), ",", ""))
}

func when(at time.Time) cell {
	return cell{Text: moment(at), Class: "time", value: spreadsheet.Verbatim(moment(at))}
}

// soon is a time so near that its year and seconds are left out.
func soon(at time.Time) cell {
	c := when(at)
	c.Text = inSeoul(at, "01-02 15:04")
	return c
}

// since shows how long something has waited. A spreadsheet gets the time itself.
func (t tongue) since(at time.Time) cell {
	c := when(at)
	c.Text, c.Note = t.age(at), moment(at)
	return c
}

func linkTo(section, id string) cell {
	if id == "" {
		return cell{}
	}
	return cell{Text: short(id), Title: id, Link: home + "/" + section + "/" + url.PathEscape(id), Class: "code", value: id}
}

func transferLink(id string) cell { return linkTo("transfers", id) }

func accountLink(id string) cell {
	c := linkTo("transfers", id)
	if id != "" {
		c.Link = amend(home+"/transfers", "q", id)
	}
	return c
}
