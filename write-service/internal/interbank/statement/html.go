package statement

import (
	"errors"
	"io"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/wonjang/wonjang/write-service/internal/platform/tablefile"
)

// webPage reads the tables of a web page, which is what many banks save as .xls. As in a
// spreadsheet, each tr is a row, and so is each paragraph outside one.
type webPage struct {
	*table
	tokens *html.Tokenizer

	openTables int
	unseen     bool // in a script, a style or the title
	inRow      bool
	inCell     bool
	rowsSeen   int
	rowBytes   int
	gathered   []string // the cells of the row so far
	text       []byte   // of the current cell or paragraph
	span       cellSpan // of the current cell
	above      []cellSpan
}

// cellSpan is a cell that takes up several columns or rows.
type cellSpan struct {
	columns, rows int
	text          string
}

func (r *fileReader) readHTML(text io.Reader) error {
	p := &webPage{table: &table{fileReader: r}, tokens: html.NewTokenizer(text)}
	p.tokens.SetMaxBuf(tablefile.MaxRecord)
	for !p.lacksHeader() {
		var err error
		switch kind := p.tokens.Next(); kind {
		case html.ErrorToken:
			return p.end(p.tokens.Err())
		case html.TextToken:
			err = p.readText(p.tokens.Text())
		case html.StartTagToken, html.SelfClosingTagToken, html.EndTagToken:
			err = p.readTag(kind != html.EndTagToken)
		case html.CommentToken, html.DoctypeToken:
		}
		if err != nil {
			return located(err, Place{Row: p.rowsSeen + 1})
		}
	}
	return p.finish()
}

func (p *webPage) end(err error) error {
	switch {
	case errors.Is(err, html.ErrBufferExceeded):
		return recordTooLong.with().at(Place{Row: p.rowsSeen + 1})
	case !errors.Is(err, io.EOF):
		return err
	case p.openTables > 0:
		return cutShort.with().at(Place{Row: p.rowsSeen + 1})
	}
	if err := p.endRow(); err != nil {
		return err
	}
	return p.finish()
}

func (p *webPage) readText(text []byte) error {
	if p.unseen {
		return nil
	}
	if p.rowBytes += len(text); p.rowBytes > tablefile.MaxRecord {
		return recordTooLong.with()
	}
	p.text = append(p.text, text...)
	return nil
}

func (p *webPage) readTag(opens bool) error {
	name, hasAttributes := p.tokens.TagName()
	switch tag := atom.Lookup(name); tag { //nolint:exhaustive // the others only decorate text
	case atom.Script, atom.Style, atom.Title:
		p.unseen = opens
	case atom.Table:
		return p.readTableTag(opens)
	case atom.Tr:
		err := p.endRow()
		p.inRow = opens
		return err
	case atom.Td, atom.Th:
		if p.endCell(); opens {
			p.beginCell(hasAttributes)
		}
		if len(p.gathered) > maxColumns {
			return tooWide.with()
		}
	case atom.Br, atom.P, atom.Div, atom.Caption, atom.H1, atom.H2, atom.H3:
		if !p.inRow {
			return p.endRow()
		}
		p.text = append(p.text, ' ')
	}
	return nil
}

func (p *webPage) readTableTag(opens bool) error {
	if opens && p.inCell && p.hasHeader && strings.Join(p.gathered, "") != "" {
		return tableInRow.with()
	}
	err := p.endRow()
	if p.above = nil; opens {
		p.openTables++
	} else if p.openTables > 0 {
		p.openTables--
	}
	return err
}

func (p *webPage) beginCell(hasAttributes bool) {
	p.fillFromAbove()
	p.inRow, p.inCell, p.text, p.span = true, true, p.text[:0], cellSpan{columns: 1}
	for hasAttributes {
		var name, value []byte
		switch name, value, hasAttributes = p.tokens.TagAttr(); string(name) {
		case "colspan":
			p.span.columns = min(max(atoi(string(value)), 1), maxColumns)
		case "rowspan":
			p.span.rows = atoi(string(value)) - 1
		}
	}
}

// fillFromAbove adds the cells that reach down into this row. A date or a state holds for each
// of its rows, but money is counted only once.
func (p *webPage) fillFromAbove() {
	for i := len(p.gathered); i < len(p.above) && p.above[i].rows > 0; i++ {
		text := p.above[i].text
		if !p.hasHeader || i < len(p.columns) && p.columns[i].role.holdsMoney() {
			text = ""
		}
		p.above[i].rows--
		p.gathered = append(p.gathered, text)
	}
}

func (p *webPage) takeText() string {
	text := strings.Join(strings.Fields(string(p.text)), " ")
	p.text = p.text[:0]
	return text
}

func (p *webPage) endCell() {
	if !p.inCell {
		return
	}
	p.inCell, p.span.text = false, p.takeText()
	for range p.span.columns {
		if len(p.above) == len(p.gathered) {
			p.above = append(p.above, cellSpan{})
		}
		p.above[len(p.gathered)] = p.span
		p.gathered, p.span.text = append(p.gathered, p.span.text), ""
	}
}

func (p *webPage) endRow() error {
	if p.endCell(); p.inRow {
		p.fillFromAbove()
	} else if text := p.takeText(); text != "" {
		p.gathered = append(p.gathered, text)
	}
	cells, isRow := p.gathered, p.inRow || len(p.gathered) > 0
	p.gathered, p.text, p.inRow, p.rowBytes = p.gathered[:0], p.text[:0], false, 0
	if !isRow {
		return nil
	}
	p.rowsSeen++
	if err := p.checkEncoding(p.rowsSeen, cells); err != nil {
		return err
	}
	return p.readRow(p.rowsSeen, cells)
}
