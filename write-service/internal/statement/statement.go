// Package statement reads a network's statement of the bank's account with it:
// camt.053, CSV or xlsx. It hands on one line at a time, so a file of any size
// takes the same memory. What is untidy gets a warning; what is ambiguous is refused.
package statement

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/korean"
	utf "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
)

// The limits of one file.
const (
	MaxBytes = 2 << 30
	MaxLines = 5_000_000

	maxWarnings  = 20
	maxReference = 140
	maxNote      = 140
	headSize     = 64 << 10
)

// Line is one movement of money, as the network booked it.
type Line struct {
	Row        int          // of a table, or the number of a camt.053's entry
	References []string     // the likeliest name of the payment first
	Amount     money.Amount // negative when money left the bank; never zero
	Currency   money.Currency
	Day        time.Time // in Seoul, as calendar.DayOf gives it
	At         time.Time // zero if the file has only the day
	EntryID    string    // the network's own name for the booking, if it gives one
	Note       string
	Standing   Standing
}

// Standing says whether a line is a plain booking.
type Standing int

// The standings.
const (
	Booked    Standing = iota
	Reversal           // it undoes an earlier line that went the other way
	Unstated           // the file should say whether it is booked, and does not
	Cancelled          // it moves no money, and speaks against any line for the same amount
)

// Summary is what a whole file has shown.
type Summary struct {
	Format   string
	Entries  int      // that are booked; a batch is one entry, and several lines
	Periods  []Period // of which the file holds every line
	Warnings []string
}

// Options say what a file does not.
type Options struct {
	Currency money.Currency // the network's
	Encoding Encoding       // of a CSV file with no byte order mark
	Period   Period         // either end, if set, overrides the file's
	Now      time.Time
}

// Encoding is a way to write text. The zero value is UTF-8.
type Encoding string

// The encodings.
const (
	UTF8  Encoding = "utf-8"
	CP949 Encoding = "cp949"
)

// UnmarshalText implements encoding.TextUnmarshaler.
func (e *Encoding) UnmarshalText(text []byte) error {
	switch strings.ToLower(string(text)) {
	case "utf-8", "utf8", "us-ascii", "utf-16": // the last has a byte order mark, which decides
		*e = UTF8
	case "cp949", "ms949", "windows-949", "x-windows-949", "uhc", "euc-kr", "euckr", "ks_c_5601-1987":
		*e = CP949
	default:
		return fmt.Errorf("must be %s or %s", UTF8, CP949)
	}
	return nil
}

// Read gives take each booked or cancelled line of a file. A fault of the file is a problem
// that names the row, and can come after any number of lines. Errors of take pass through.
func Read(path string, options Options, take func(Line) error) (Summary, error) {
	file, err := os.Open(path)
	if err != nil {
		return Summary{}, err
	}
	defer file.Close()
	r := &reading{Options: options, take: take, warned: map[string]int{}}
	if err := r.read(file); err != nil {
		return Summary{}, err
	}
	r.settlePeriods()
	r.countWarnings()
	return r.Summary, nil
}

// reading is one file being read.
type reading struct {
	Options
	Summary
	take func(Line) error

	lines  int
	span   span
	kinds  []string // of the warnings, in their order
	warned map[string]int
}

func (r *reading) read(file *os.File) error {
	head := make([]byte, headSize)
	size, err := file.ReadAt(head, 0)
	if err != nil && err != io.EOF {
		return err
	}
	head = head[:size]
	text, _, _ := transform.Bytes(utf.BOMOverride(transform.Nop), head) // a head can end inside a character
	text = bytes.TrimSpace(text)
	switch {
	case len(text) == 0 && size < headSize:
		return fault("", "it is empty")
	case bytes.HasPrefix(head, []byte("PK\x03\x04")):
		r.Format = "xlsx"
		return r.readWorkbook(file.Name())
	case bytes.HasPrefix(head, []byte("\xD0\xCF\x11\xE0")):
		return fault("", "it is an old .xls workbook, or has a password; save it as .xlsx with none, or as CSV")
	case bytes.HasPrefix(text, []byte("<")) && looksLikeMarkup.Match(text):
		r.Format = "camt.053"
		return r.readCamt(decode(file, UTF8)) // XML names its own encoding
	}
	r.Format = "csv"
	return r.readCSV(bufio.NewReaderSize(decode(file, r.Encoding), headSize))
}

func decode(file io.Reader, e Encoding) io.Reader {
	fallback := encoding.Nop
	if e == CP949 {
		fallback = korean.EUCKR // which is CP949, despite its name
	}
	return transform.NewReader(file, utf.BOMOverride(fallback.NewDecoder()))
}

// add hands a line on, with its text made safe to store.
func (r *reading) add(line Line, where func() string) error {
	if r.lines++; r.lines > MaxLines {
		return fault(where(), "a file may have 5,000,000 lines; split it")
	}
	references := make([]string, 0, len(line.References))
	for _, reference := range line.References {
		if reference = oneLine(reference); utf8.RuneCountInString(reference) > maxReference {
			return fault(where(), "a reference is over %d characters", maxReference)
		}
		if reference != "" && reference != "-" && reference != "NOTPROVIDED" && reference != "NONREF" {
			references = append(references, reference)
		}
	}
	line.References, line.EntryID, line.Note = references, clip(oneLine(line.EntryID), maxReference), clip(oneLine(line.Note), maxNote)
	if line.Currency != r.Currency {
		r.warn(where(), "the currency is %s, and the network's is %s", line.Currency, r.Currency)
	}
	if line.Standing != Cancelled {
		r.span.extend(line)
	}
	return r.take(line)
}

func oneLine(text string) string {
	return strings.TrimSpace(strings.Map(func(c rune) rune {
		if unicode.IsControl(c) || c == '\u200B' || c == '\uFEFF' {
			return ' '
		}
		return c
	}, text))
}

func clip(text string, longest int) string {
	if utf8.RuneCountInString(text) > longest {
		return string([]rune(text)[:longest-1]) + "…"
	}
	return text
}

// quoted shows a value in a message.
func quoted(value string) string { return `"` + clip(oneLine(value), 40) + `"` }

func placed(where, format string, args ...any) string {
	if where == "" {
		return fmt.Sprintf(format, args...)
	}
	return where + ": " + fmt.Sprintf(format, args...)
}

func fault(where, format string, args ...any) error {
	return problem.Field("body", "cannot be read: "+placed(where, format, args...))
}

// warn keeps the first warning of each kind, and counts the rest.
func (r *reading) warn(where, format string, args ...any) {
	if r.warned[format]++; r.warned[format] == 1 && len(r.kinds) < maxWarnings {
		r.kinds, r.Warnings = append(r.kinds, format), append(r.Warnings, placed(where, format, args...))
	}
}

func (r *reading) countWarnings() {
	for i, kind := range r.kinds {
		if more := r.warned[kind] - 1; more > 0 {
			r.Warnings[i] += fmt.Sprintf(" (and %d more like it)", more)
		}
	}
}
