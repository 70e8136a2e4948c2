package importfile

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/domain/risk"
	"github.com/wonjang/wonjang/write-service/internal/platform/charset"
	"github.com/wonjang/wonjang/write-service/internal/platform/tablefile"
)

const (
	maxRows      = 5_000_000
	maxTitleRows = 20

	lostCharacter = string(utf8.RuneError)
)

// Options are what a file is checked against.
type Options struct {
	Encoding      charset.Encoding
	Currencies    []money.Currency // that the bank keeps
	Policy        *risk.Policy
	NumberLengths []int // how many digits an account number may have; empty for any
	Control       Control
}

// reader is one reading of a file.
type reader struct {
	Options
	file   *File
	report Report
	faults int

	line    int
	columns []column // of each cell; nil until the headings have been read
	long    longNumbers
}

// Read checks a whole file, and reports each of its faults. The file is nil if there was any.
// An error is a failure to read the bytes.
func Read(source io.Reader, options Options, report Report) (*File, error) {
	r := &reader{Options: options, file: &File{NumberLengths: map[int]int{}}, long: longNumbers{}}
	r.report = func(f Fault) {
		r.faults++
		report(f)
	}
	r.file.Total.Balances = map[money.Currency]money.Amount{}

	hash := sha256.New()
	if whole, err := r.readRows(tablefile.NewCSVReader(tablefile.Decode(io.TeeReader(source, hash), options.Encoding))); !whole {
		return nil, err
	}
	r.file.SHA256, r.file.Encoding = hex.EncodeToString(hash.Sum(nil)), string(cmp.Or(options.Encoding, charset.UTF8))
	r.long.reportRounded(r.report)
	r.file.compareRows(r.report)
	if r.faults == 0 { // or the totals would lack the rows that were refused
		options.Control.compare(r.file.Total, r.report)
	}
	if r.faults > 0 {
		return nil, nil //nolint:nilnil // the faults have been reported
	}
	return r.file, nil
}

func (r *reader) fault(format string, args ...any) {
	r.report(Fault{r.line, fmt.Sprintf(format, args...)})
}

// readRows gives up at a fault that makes the rest of the file meaningless.
func (r *reader) readRows(rows *tablefile.CSVReader) (whole bool, err error) {
	for _, delimiter := range tablefile.Delimiters {
		if slices.ContainsFunc(rows.Sample(delimiter, maxTitleRows+1), areHeadings) {
			rows.SetDelimiter(delimiter)
			break
		}
	}
	for {
		// Quotes are read loosely, for ="0123". One that swallows the next row leaves a line break in its cell.
		next, err := rows.Read(false)
		if fault, unreadable := errors.AsType[tablefile.Fault](err); unreadable {
			r.report(Fault{fault.Row, "it is too long, or has a quote that is never closed"})
			return false, nil
		}
		if errors.Is(err, io.EOF) {
			return r.hasAccounts(), nil
		}
		if r.line = next.Number; err != nil || !r.readRow(next.Cells) {
			return false, err
		}
	}
}

func (r *reader) hasAccounts() bool {
	switch {
	case r.columns == nil:
		r.lacksHeadings()
	case len(r.file.order) == 0 && r.faults == 0:
		r.report(Fault{Text: "the file has no accounts"})
	default:
		return true
	}
	return false
}

func (r *reader) readRow(cells []string) (goOn bool) {
	switch text := strings.Join(cells, ""); {
	case r.line > maxRows:
		r.fault("a file has at most %d rows: split it, with all of a customer's rows in one part", maxRows)
	case strings.HasPrefix(text, "PK\x03\x04") || strings.ContainsRune(text, 0):
		r.fault("this is not text: save a workbook as CSV, with the account numbers formatted as text")
	case !utf8.ValidString(text):
		r.fault("it is not UTF-8: if the file is CP949 or EUC-KR, as Korean Excel saves it, give --encoding cp949")
	case r.Encoding == charset.CP949 && strings.Contains(text, lostCharacter):
		r.fault("it is not CP949: if the file is UTF-8, leave --encoding out")
	case strings.TrimSpace(text) == "":
		return true
	case r.columns == nil:
		return r.seekHeadings(cells)
	default:
		r.readAccount(cells)
		return true
	}
	return false
}

func (r *reader) seekHeadings(cells []string) (goOn bool) {
	if areHeadings(cells) {
		var faults []string
		r.columns, faults = readHeadings(cells)
		for _, fault := range faults {
			r.fault("%s", fault)
		}
		return len(faults) == 0
	}
	if r.file.TitleRows++; r.file.TitleRows > maxTitleRows {
		r.lacksHeadings()
		return false
	}
	return true
}

func (r *reader) lacksHeadings() {
	r.report(Fault{Text: "the file does not start with a row of headings, such as " + listColumns(currencyColumn)})
}

func (r *reader) readAccount(cells []string) {
	var values [columnCount]string
	for i, cell := range cells {
		switch cell = strings.TrimSpace(cell); {
		case strings.Contains(cell, "\n"):
			r.fault("cell %d goes on to the next line, perhaps because of a quote that is not closed", i+1)
			return
		case strings.Contains(cell, lostCharacter):
			r.fault("cell %d has a character that was lost when the file was converted from another encoding", i+1)
			return
		case i < len(r.columns) && r.columns[i] != noColumn:
			values[r.columns[i]] = unwrap(cell)
		case cell != "":
			r.fault("cell %d has no heading: a value that has the separator in it must be in quotes", i+1)
			return
		}
	}
	if parsed, sound := r.parse(values); sound {
		r.keep(parsed)
	}
}

// unwrap reads ="0123", which programs write so that a spreadsheet keeps the zero.
func unwrap(cell string) string {
	if len(cell) > 2 && strings.HasPrefix(cell, `="`) && strings.HasSuffix(cell, `"`) {
		return cell[2 : len(cell)-1]
	}
	return cell
}

func (r *reader) keep(parsed row) {
	total := &r.file.Total
	if total.Balances[parsed.currency] > money.MaxAmount-parsed.balance {
		r.fault("with it, the balances in %s pass %s: split the file", parsed.currency, Figure(money.MaxAmount, parsed.currency))
		return
	}
	total.Accounts++
	total.Balances[parsed.currency] += parsed.balance
	r.file.NumberLengths[len(parsed.number)]++
	r.file.order = append(r.file.order, r.file.rows.add(parsed))
}
