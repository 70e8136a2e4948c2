package tablefile

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"strings"

	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

// Delimiters are the marks that may separate cells, the most usual first.
const Delimiters = ",\t;|"

// Row is one row of a table.
type Row struct {
	Number int // from 1; in a CSV file, the line on which it starts
	Cells  []string
	Hidden bool // in a workbook
}

// CSVReader reads a CSV file a row at a time.
type CSVReader struct {
	start  []byte
	source *csvSource
	rows   *csv.Reader
	next   int
}

// NewCSVReader returns a reader of UTF-8 text whose cells are separated by commas, until SetDelimiter says otherwise.
func NewCSVReader(text io.Reader) *CSVReader {
	buffered := bufio.NewReaderSize(text, SniffSize)
	start, _ := buffered.Peek(SniffSize)                       // an error only means that the file is shorter
	if text = buffered; !bytes.Contains(start, []byte("\n")) { // Excel for Mac ends its lines with a carriage return alone
		start = bytes.ReplaceAll(start, []byte("\r"), []byte("\n"))
		text = transform.NewReader(text, runes.If(runes.Predicate(func(c rune) bool { return c == '\r' }), runes.Map(func(rune) rune { return '\n' }), nil))
	}
	r := &CSVReader{start: start, source: &csvSource{recordLimiter: recordLimiter{Reader: text}}, next: 1}
	r.SetDelimiter(',')
	return r
}

// Sample returns the first rows as a delimiter would divide them. Call it before Read.
func (r *CSVReader) Sample(delimiter rune, rows int) [][]string {
	sample, reader := make([][]string, rows), newCSVReader(bytes.NewReader(r.start), delimiter)
	for i := range sample {
		sample[i], _ = reader.Read()
	}
	return sample
}

// SetDelimiter says what separates cells. Call it before Read.
func (r *CSVReader) SetDelimiter(delimiter rune) {
	r.rows = newCSVReader(r.source, delimiter)
	r.rows.ReuseRecord = true
}

// Read returns the next row that is not a blank line, or io.EOF. Its cells last until the next call.
// A title may hold anything, but below the header a stray quote could swallow the next row, and is a fault.
func (r *CSVReader) Read(belowHeader bool) (row Row, err error) {
	r.source.bytesRead, r.rows.LazyQuotes = 0, !belowHeader
	row.Cells, err = r.rows.Read()
	if broken, ok := errors.AsType[*csv.ParseError](err); ok {
		return row, Fault{Code: StrayQuote, Row: broken.StartLine}
	}
	if fault, ok := errors.AsType[Fault](err); ok {
		fault.Row = r.next
		return row, fault
	}
	if err != nil {
		return row, err
	}
	last := len(row.Cells) - 1
	row.Number, _ = r.rows.FieldPos(0)
	r.next, _ = r.rows.FieldPos(last)
	r.next += 1 + strings.Count(row.Cells[last], "\n")
	return row, nil
}

// NextLine returns the number of the line after the last row that was read.
func (r *CSVReader) NextLine() int { return r.next }

// LineBreaks returns how many the file has, as far as it has been read.
func (r *CSVReader) LineBreaks() int { return r.source.lineBreaks }

// csvSource counts the line breaks that have been read, as encoding/csv reports neither blank lines nor a missing last break.
type csvSource struct {
	recordLimiter
	lineBreaks int
}

func (s *csvSource) Read(into []byte) (int, error) {
	count, err := s.recordLimiter.Read(into)
	s.lineBreaks += bytes.Count(into[:count], []byte("\n"))
	return count, err
}

func newCSVReader(text io.Reader, delimiter rune) *csv.Reader {
	rows := csv.NewReader(text)
	rows.Comma, rows.FieldsPerRecord, rows.LazyQuotes = delimiter, -1, true
	rows.TrimLeadingSpace = delimiter != '\t'
	return rows
}
