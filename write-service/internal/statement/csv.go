package statement

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

func (r *reading) readCSV(buffered *bufio.Reader) error {
	head, _ := buffered.Peek(headSize) // a short file ends first
	var text io.Reader = buffered
	if !bytes.Contains(head, []byte("\n")) { // Excel for Mac ends its lines with a carriage return alone
		head = bytes.ReplaceAll(head, []byte("\r"), []byte("\n"))
		text = transform.NewReader(text, runes.If(runes.Predicate(func(c rune) bool { return c == '\r' }), runes.Map(func(rune) rune { return '\n' }), nil))
	}
	held := &leash{Reader: text}
	rows := rowsOf(held, delimiterOf(head))
	t := &table{reading: r}
	for {
		held.taken = 0
		rows.LazyQuotes = !t.headed // a title may hold anything; in a line, a stray quote could swallow the next
		cells, err := rows.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		if broken, ok := errors.AsType[*csv.ParseError](err); ok {
			return fault(fmt.Sprintf("row %d", broken.StartLine), "a quotation mark is out of place or never closed; in a value, double it and quote the whole value")
		}
		if err != nil {
			return fault(fmt.Sprintf("row %d", t.row+1), "%s", err)
		}
		t.row, _ = rows.FieldPos(0)
		if err := t.checkEncoding(cells); err != nil {
			return err
		}
		if !t.headed && t.row > maxTitleRows {
			break
		}
		if err := t.readRow(t.row, cells); err != nil {
			return err
		}
	}
	if !t.headed {
		return fault("", noHeader)
	}
	t.finish()
	return nil
}

func rowsOf(text io.Reader, delimiter rune) *csv.Reader {
	rows := csv.NewReader(text)
	rows.Comma, rows.FieldsPerRecord, rows.LazyQuotes, rows.ReuseRecord = delimiter, -1, true, true
	rows.TrimLeadingSpace = delimiter != '\t'
	return rows
}

// delimiterOf returns the delimiter with which the file has a header.
func delimiterOf(head []byte) rune {
	for _, delimiter := range ",\t;|" {
		rows := rowsOf(bytes.NewReader(head), delimiter)
		for range maxTitleRows {
			cells, _ := rows.Read()
			if _, found := headerOf(cells); found {
				return delimiter
			}
		}
	}
	return ','
}

func (t *table) checkEncoding(cells []string) error {
	switch {
	case slices.ContainsFunc(cells, func(cell string) bool { return !utf8.ValidString(cell) }):
		return fault(t.where(), "it is not UTF-8; if the file is CP949 (EUC-KR), say so with encoding=cp949")
	case t.Encoding == CP949 && !t.headed && strings.ContainsRune(strings.Join(cells, ""), utf8.RuneError):
		return fault(t.where(), "it is not CP949, as the upload or the route says; if the file is UTF-8, say so with encoding=utf-8")
	}
	return nil
}
