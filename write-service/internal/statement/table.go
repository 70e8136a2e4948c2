package statement

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/wonjang/wonjang/shared/money"
)

const (
	maxTitleRows = 50
	noHeader     = "no header was found in the first 50 rows: it needs a date column (거래일자, Date), and an amount (거래금액, Amount) or 입금 and 출금 (Credit and Debit)"
)

// Labels, as key writes them.
var (
	grandTotal = regexp.MustCompile(`^(합계|총계|총합계|총합|총액|total|totals|grandtotal|sum)(금액|\d+건)?$`)
	otherTotal = regexp.MustCompile(`^((입금|출금|일|월|당일)?(계|소계|합계|누계)(\d+건)?|총\d+건|subtotal|total(debits?|credits?|\d+\pL*)|(전일|전월|전기|기초|기말|이월|최종)(잔액|이월)|이월|(opening|closing)balance)$`)
)

// table reads the rows of a CSV file or a sheet.
type table struct {
	*reading
	sheet string // "" for CSV
	// spell rewrites a value that a sheet keeps as a number, as people write it.
	spell func(role, string) string

	header
	headed bool
	row    int
	cells  []string

	lineWidth     int // of the first line
	in, out       total
	balances      balanceCheck
	hasOwnSigning bool // some line has shown that the file tells money out from money in
}

func (t *table) where() string {
	if t.sheet != "" {
		return fmt.Sprintf("sheet %s, row %d", quoted(t.sheet), t.row)
	}
	return fmt.Sprintf("row %d", t.row)
}

// cell returns the value in the first of some roles that has one.
func (t *table) cell(wanted ...role) string {
	for _, r := range wanted {
		if place := t.place[r]; place != 0 && place <= len(t.cells) && t.cells[place-1] != "" {
			if t.spell != nil {
				return t.spell(r, t.cells[place-1])
			}
			return t.cells[place-1]
		}
	}
	return ""
}

func (t *table) readRow(row int, cells []string) error {
	t.row, t.cells = row, cells
	for i, cell := range cells {
		cells[i] = unwrap(strings.TrimSpace(cell))
	}
	if !t.headed {
		_, err := t.tryHeader()
		return err
	}
	date := t.cell(dateTimeColumn, dateColumn, valueDateColumn)
	day, at, dateErr := parseMoment(date)
	references := []string{t.cell(referenceColumn), t.cell(endToEndColumn), t.cell(numberColumn)}
	if dateErr != nil {
		return t.readOtherRow(date, dateErr)
	}
	if isTotal(append(references, t.cell(noteColumn), t.cell(kindColumn))) {
		return nil
	}
	if clock := t.cell(timeColumn); at.IsZero() && clock != "" {
		var err error
		if day, at, err = parseMoment(day.Format(time.DateOnly) + " " + clock); err != nil {
			day, at, err = parseMoment(clock) // which may repeat the date
		}
		if err != nil {
			return fault(t.where(), "the time %s is not a time of day, such as 09:30:00", quoted(clock))
		}
	}
	return t.readLine(Line{Row: row, References: references, Day: day, At: at, Note: t.cell(noteColumn)})
}

// unwrap undoes the two ways of keeping a spreadsheet from reading text as a number.
func unwrap(cell string) string {
	if len(cell) > 2 && strings.HasPrefix(cell, `="`) && strings.HasSuffix(cell, `"`) {
		return cell[2 : len(cell)-1]
	}
	return strings.TrimPrefix(cell, "'")
}

// tryHeader takes the row as the header, if it is one. A printed statement has one on every page.
func (t *table) tryHeader() (bool, error) {
	h, found := headerOf(t.cells)
	switch {
	case !found:
		return false, nil
	case h.clash != nil:
		return true, fault(t.where(), "%s", h.clash)
	case h.has(debitColumn) != h.has(creditColumn) && h.has(amountColumn):
		return true, fault(t.where(), "it has two amount columns, and they are not a debit and a credit; remove one")
	case !t.headed && !h.has(referenceColumn, endToEndColumn, numberColumn):
		t.warn(t.where(), "there is no reference column (참조번호, 거래번호, Reference), so only a line whose note has a reference can match")
	}
	t.header, t.headed = h, true
	return true, nil
}

// isTotal reports whether a row with a date is a day's total: its first text is such a label.
func isTotal(texts []string) bool {
	label := cmp.Or(texts...)
	if len(label) > 24 {
		return false
	}
	label = key(label)
	return grandTotal.MatchString(label) || otherTotal.MatchString(label)
}

// readOtherRow takes a row with no date. It may be anything but a movement of money.
func (t *table) readOtherRow(date string, dateErr error) error {
	if isHeader, err := t.tryHeader(); isHeader {
		return err
	}
	labelled := func(pattern *regexp.Regexp) bool {
		return slices.ContainsFunc(t.cells, func(cell string) bool { return pattern.MatchString(key(cell)) })
	}
	hasDigit := func(text string) bool { return strings.ContainsAny(text, "0123456789") }
	hasMoney := hasDigit(t.cell(amountColumn) + t.cell(debitColumn) + t.cell(creditColumn))
	isLine := hasDigit(date) && t.cell(referenceColumn, endToEndColumn, numberColumn) != "" // whatever its note says
	switch {
	case !isLine && labelled(grandTotal):
		t.checkTotals()
		return nil
	case !isLine && (labelled(otherTotal) || !hasMoney):
		return nil
	case date == "":
		return fault(t.where(), "it has an amount and no date; if it is a total, label it 합계 or Total")
	}
	return fault(t.where(), "the date %s %s", quoted(date), dateErr)
}

func (t *table) checkTotals() {
	sums := map[role]total{debitColumn: t.out, creditColumn: t.in, amountColumn: t.in - t.out}
	for _, r := range []role{debitColumn, creditColumn, amountColumn} {
		claimed, _, err := parseAmount(t.cell(r), t.currencyOr())
		isTurnover := r == amountColumn && total(claimed) == t.in+t.out
		if lines := sums[r]; err == nil && claimed != 0 && total(claimed) != lines && !isTurnover {
			t.warn(t.where(), "it does not add up: the total is %d and the lines come to %d, in minor units", claimed, lines)
		}
	}
}

func (t *table) currencyOr() money.Currency { return cmp.Or(t.currency, t.Currency) }

func (t *table) finish() {
	if row := t.balances.firstFault(); row != 0 {
		t.row = row
		t.warn(t.where(), "it does not add up: the balance does not follow from the row beside it")
	}
	if t.in > 0 && !t.hasOwnSigning {
		t.warn("", "no amount is negative, so every line is read as money coming in")
	}
}

// balanceCheck follows a running balance in both orders, as a file may have its newest row first.
type balanceCheck struct {
	started               bool
	balance, amount       money.Amount // of the row before
	oldestFirst, reversed int          // the first row that breaks each order
}

func (b *balanceCheck) note(row int, amount, balance money.Amount) {
	if b.started && b.balance+amount != balance {
		b.oldestFirst = cmp.Or(b.oldestFirst, row)
	}
	if b.started && balance+b.amount != b.balance {
		b.reversed = cmp.Or(b.reversed, row)
	}
	b.started, b.balance, b.amount = true, balance, amount
}

func (b *balanceCheck) firstFault() int {
	if b.oldestFirst == 0 || b.reversed == 0 {
		return 0
	}
	return max(b.oldestFirst, b.reversed)
}
