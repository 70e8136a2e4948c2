// Package spreadsheet writes CSV files that Excel and its like open as they were
// meant: Korean is readable, and text stays text.
package spreadsheet

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"regexp"
	"strconv"
)

// ContentType is that of a sheet's bytes.
const ContentType = "text/csv; charset=utf-8"

// Verbatim is a number or a time that this program wrote, for the spreadsheet to read as one.
type Verbatim string

// Sheet is a file being written.
type Sheet struct {
	file bytes.Buffer
	rows *csv.Writer
}

// New returns a sheet with a row of headings.
func New(headings ...any) *Sheet {
	s := &Sheet{}
	s.file.WriteString("\uFEFF") // without it, Excel in Korea reads the file as CP949
	s.rows = csv.NewWriter(&s.file)
	s.rows.UseCRLF = true
	s.Add(headings...)
	return s
}

// Add writes a row. Any value but an int64 or a Verbatim is text.
func (s *Sheet) Add(values ...any) {
	row := make([]string, len(values))
	for i, value := range values {
		switch value := value.(type) {
		case int64:
			row[i] = strconv.FormatInt(value, 10)
		case Verbatim:
			row[i] = string(value)
		default:
			row[i] = asText(fmt.Sprint(value))
		}
	}
	_ = s.rows.Write(row) // to memory, which cannot fail
}

// Bytes returns the file.
func (s *Sheet) Bytes() []byte {
	s.rows.Flush()
	return s.file.Bytes()
}

// MoveTo takes what has been written so far out of the sheet, so that a long one can be sent as it grows.
func (s *Sheet) MoveTo(out *bytes.Buffer) {
	out.Write(s.Bytes())
	s.file.Reset()
}

// A spreadsheet interprets only what starts with something other than a letter
// (formulas, numbers that would lose their zeros, dates), and a few words.
var interpreted = regexp.MustCompile(`(?i)^(?:\PL|(?:true|false)\s*$|(?:(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*|오전|오후)[\s./-]*\d)`)

func asText(text string) string {
	if interpreted.MatchString(text) {
		return "'" + text
	}
	return text
}
