package batchfile

import (
	"regexp"
	"slices"

	"golang.org/x/text/unicode/norm"

	"github.com/wonjang/wonjang/shared/money"
)

var (
	rounded   = regexp.MustCompile(`(?i)단위\s*:?\s*(천|만|백만|억)|\(\s*(천|만|백만|억)\s*원\s*\)|\b(thousands?|millions?)\b`)
	bracketed = regexp.MustCompile(`[(\[].*[)\]]`)
	inWon     = regexp.MustCompile(`(?i)[(\[:]\s*(원|₩|krw|won)\s*[)\]]`)
	// currencySigns gives the currencies that each sign can stand for.
	currencySigns = map[rune][]money.Currency{
		'$': {"USD", "CAD", "AUD", "NZD", "SGD", "HKD"}, '€': {"EUR"}, '£': {"GBP"}, '¥': {"JPY", "CNY"}, '₩': {money.KRW},
	}
)

// checkUnit refuses a title, a remark or a heading which says that amounts are not whole units of the batch's currency.
func (t *table) checkUnit(row int, text string) {
	text = norm.NFKC.String(text)
	other := rounded.MatchString(text) || t.Currency != money.KRW && inWon.MatchString(text)
	for _, r := range bracketed.FindString(text) {
		meant, isSign := currencySigns[r]
		other = other || isSign && !slices.Contains(meant, t.Currency)
	}
	if other {
		t.refuse(row, otherUnit, text, t.Currency)
	}
}

// checkAmountHeadings also refuses a column that would be the amount but for what it has
// in brackets. Otherwise a salary would be paid in place of the "net pay (USD)" beside it.
func (t *table) checkAmountHeadings() {
	h := t.header
	chosen := h.cell(h.cells, amountColumn)
	t.checkUnit(h.row, chosen)
	for _, cell := range h.cells {
		_, known := meaningOf(cell)
		if bare, found := meaningOf(bracketed.ReplaceAllString(norm.NFKC.String(cell), "")); !known && found && bare.role == amountColumn {
			if used, _ := meaningOf(chosen); bare.rank <= used.rank {
				t.refuse(h.row, twoColumns, chosen, cell)
			}
		}
	}
}
