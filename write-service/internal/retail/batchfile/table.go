package batchfile

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/domain/bulk"
	"github.com/wonjang/wonjang/write-service/internal/platform/tablefile"
	words "github.com/wonjang/wonjang/write-service/internal/platform/wording"
)

const (
	maxTitleRows = 50
	maxOtherRows = 1000
	maxColumns   = 200
	maxFaults    = 100
)

// totalLabel matches a cell, folded, that says its row is a total.
var totalLabel = regexp.MustCompile(`^계$|합계|총계|소계|총액|^총\d|^(grand|sub)?totals?(\d|$|amount|pay)|^sum$`)

// table holds what has been read of one table.
type table struct {
	Reader
	File
	banks      map[string]string
	inWorkbook bool

	header   *header
	unused   []bool       // the columns that have no role, and in which something is written
	subtotal money.Amount // of the payments since the last total
	// leadingTotal is a total that stands before the first payment, and so is checked at the end.
	leadingTotal tablefile.Row

	faults []Note
	full   bool // it has passed a limit, and no more is read
}

func newTable(r Reader) *table { return &table{Reader: r, unused: make([]bool, maxColumns)} }

// ended reports whether reading more would be of no use.
func (t *table) ended() bool {
	return t.full || len(t.faults) >= maxFaults || t.header == nil && len(t.Skipped) >= maxTitleRows
}

func (t *table) refuse(row int, why wording, values ...any) {
	t.faults = append(t.faults, why.at(row, values...))
}

func (t *table) skip(row int, why wording, values ...any) {
	t.Skipped = append(t.Skipped, why.at(row, values...))
}

// read takes one row. Shown is how a workbook displays its cells.
func (t *table) read(row tablefile.Row, shown []string) {
	text := strings.TrimSpace(strings.Join(row.Cells, " "))
	switch {
	case len(row.Cells) > maxColumns:
		t.full = true
	case text == "":
	case strings.ContainsRune(text, utf8.RuneError) || strings.ContainsRune(text, 0):
		t.refuse(row.Number, badText)
	case t.header == nil:
		t.readAboveHeader(row, text)
	default:
		t.readBelowHeader(row, shown, text)
	}
	if t.full = t.full || len(t.Items) > bulk.MaxLines || len(t.Skipped) > maxOtherRows; t.full {
		t.refuse(row.Number, tooManyRows)
	}
}

func (t *table) readAboveHeader(row tablefile.Row, text string) {
	if t.header = headerOf(row.Number, row.Cells); t.header == nil {
		t.checkUnit(row.Number, text)
		t.skip(row.Number, titleRow, text)
		return
	}
	t.checkAmountHeadings()
	t.banks = bankCodes(t.BankCode, t.Network)
	for r, rival := range t.header.rivals {
		if rival > 0 && role(r) != nameColumn {
			t.refuse(row.Number, twoColumns, t.header.cell(row.Cells, role(r)), row.Cells[rival-1])
		}
	}
}

func (t *table) readBelowHeader(row tablefile.Row, shown []string, text string) {
	cell := func(r role) string { return t.header.cell(row.Cells, r) }
	var again *header
	if !strings.ContainsAny(cell(accountColumn), "0123456789") {
		again = headerOf(row.Number, row.Cells)
	}
	saysTotal := func(cell string) bool { return totalLabel.MatchString(fold(cell)) }
	switch {
	case again != nil && again.columns == t.header.columns:
		t.skip(row.Number, headerAgain)
	case again != nil:
		t.refuse(row.Number, otherHeader)
	case cell(bankColumn)+cell(bankCodeColumn)+cell(accountColumn)+cell(amountColumn) == "":
		t.checkUnit(row.Number, text)
		t.skip(row.Number, remarkRow, text)
	case !accountLike.MatchString(cell(accountColumn)) && slices.ContainsFunc(row.Cells, saysTotal), text == cell(amountColumn) && t.agreesWithTotal(text):
		t.readTotal(row.Number, cell(amountColumn), text)
	case text == strings.TrimSpace(row.Cells[0]) && !accountLike.MatchString(text) && t.header.columns[amountColumn] > 1 && t.bankOf(text) == "":
		t.checkUnit(row.Number, text)
		t.skip(row.Number, remarkRow, text) // a footnote starts in the first column, whatever that is for
	default:
		t.readPayment(row, shown)
	}
}

func (t *table) agreesWithTotal(written string) bool {
	stated, err := t.amountOf(written)
	return err == nil && (stated == t.Total || stated == t.subtotal)
}

func (t *table) readTotal(row int, written, text string) {
	switch {
	case written == "":
		t.skip(row, remarkRow, text)
	case t.agreesWithTotal(written):
		t.skip(row, totalRow)
	case len(t.Items) == 0 && len(t.faults) == 0:
		t.leadingTotal = tablefile.Row{Number: row, Cells: []string{written}}
	case len(t.faults) == 0: // a row that was refused is not in the sum
		t.refuse(row, wrongTotal, written, words.Decimal(t.subtotal, t.Currency))
	}
	t.subtotal = 0
}

// finish returns the file, or all that is wrong with it.
func (t *table) finish() (File, error) {
	if leading := t.leadingTotal; leading.Number > 0 && len(t.Items) > 0 {
		t.subtotal = t.Total
		t.readTotal(leading.Number, leading.Cells[0], "")
	}
	switch {
	case len(t.faults) > 0:
		return File{}, &Refusal{Faults: t.faults[:min(len(t.faults), maxFaults)]}
	case t.header == nil:
		return File{}, refuse(noHeader)
	case len(t.Items) == 0:
		return File{}, refuse(noPayments)
	}
	headings := slices.Concat(t.header.cells, make([]string, maxColumns)) // a column may have none
	for i, written := range t.unused {
		if written {
			letters, _ := excelize.ColumnNumberToName(i + 1) // there are more names than maxColumns
			t.skip(t.header.row, unusedColumn, letters, headings[i])
		}
	}
	slices.SortStableFunc(t.Skipped, func(a, b Note) int { return a.Row - b.Row })
	return t.File, nil
}
