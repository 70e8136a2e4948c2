package batchfile

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/typed"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/platform/tablefile"
)

// shortestNumber is fewer digits than any bank's account numbers have, and more than a workbook's number for a date.
const shortestNumber = 7

var (
	accountLike = regexp.MustCompile(`^['="]*\d[\d\- ]{5,}`)
	// keptAsText is how people stop a spreadsheet from taking digits for a number.
	keptAsText = regexp.MustCompile(`^(?:'(.*)|="(.*)")$`)
	// mangled is what a spreadsheet makes of digits that it takes for a number or a date: an exponent,
	// decimals or thousands, zeros after the 15 digits that it keeps, the result of a subtraction, or a day.
	mangled     = regexp.MustCompile(`^[\d.,]+[Ee][+-]?\d+$|^\d+\.\d+$|^\d{1,3}(,\d{3})+$|^\d{15}0+$|^-\d+$|^(19|20)\d\d[-/.]\d\d?[-/.]\d\d?$|^#+$`)
	beforeComma = regexp.MustCompile(`^\D*\d{0,3}\s*$`) // with any sign or code of a currency
	threeDigits = regexp.MustCompile(`^\d{3}(\.\d+)?\s*(원|[A-Za-z]{3})?$`)
)

// readPayment adds a row's payment, or notes each fault that it has.
func (t *table) readPayment(row tablefile.Row, shown []string) {
	switch {
	case row.Hidden:
		t.refuse(row.Number, hiddenRow)
		return
	case t.hasStrayDelimiter(row.Cells):
		t.refuse(row.Number, extraCells)
		return
	}
	faults := len(t.faults)
	cell := func(r role) string { return t.header.cell(row.Cells, r) }
	item := Item{Row: row.Number, Name: typed.Normal(cell(nameColumn))}
	item.Destination.BankCode = t.readBank(row.Number, cell(bankColumn), cell(bankCodeColumn))
	item.Destination.AccountNumber = t.readAccountNumber(row.Number, cell(accountColumn), t.header.cell(shown, accountColumn))
	item.Amount = t.readAmount(row.Number, cell(amountColumn))
	if item.Memo = typed.Normal(cell(memoColumn)); shown != nil {
		item.Memo = typed.Normal(t.header.cell(shown, memoColumn)) // a workbook stores "2026-03" as a number of days
	}
	if transfer.CheckMemo(item.Memo) != nil {
		t.refuse(row.Number, longMemo)
	}
	if written := cell(currencyColumn); written != "" && strings.Replace(strings.ToUpper(written), "원", "KRW", 1) != string(t.Currency) {
		t.refuse(row.Number, otherCurrency, written, t.Currency)
	}
	if item.Amount > money.MaxAmount-t.Total {
		t.refuse(row.Number, totalTooLarge)
	}
	if len(t.faults) > faults {
		return
	}
	t.Items, t.Total, t.subtotal = append(t.Items, item), t.Total+item.Amount, t.subtotal+item.Amount
	for i, value := range row.Cells {
		t.unused[i] = t.unused[i] || strings.TrimSpace(value) != "" && !slices.Contains(t.header.columns[:], i+1)
	}
}

// hasStrayDelimiter reports whether a comma within a value, as in 1,250,000, may have split it into cells.
func (t *table) hasStrayDelimiter(cells []string) bool {
	if t.inWorkbook {
		return false
	}
	if width := len(t.header.cells); len(cells) > width && strings.TrimSpace(strings.Join(cells[width:], "")) != "" {
		return true
	}
	// The cells that it has pushed along may be blank, or left off.
	amount := t.header.columns[amountColumn]
	return len(cells) > amount && beforeComma.MatchString(cells[amount-1]) && threeDigits.MatchString(cells[amount])
}

func (t *table) readBank(row int, cells ...string) (code string) {
	cells = slices.DeleteFunc(cells, func(cell string) bool { return cell == "" })
	if len(cells) == 0 {
		t.refuse(row, missingCell, "bank")
	}
	for _, cell := range cells {
		switch named := t.bankOf(cell); {
		case named == "":
			t.refuse(row, unknownBank, cell)
		case code != "" && named != code:
			t.refuse(row, banksDiffer, cells[0], cell)
		default:
			code = named
		}
	}
	return code
}

func (t *table) readAccountNumber(row int, stored, shown string) string {
	written := keptAsText.ReplaceAllString(stored, "$1$2")
	digits, err := transfer.ParseAccountNumber(written)
	shownDigits, shownErr := transfer.ParseAccountNumber(shown)
	switch {
	case written == "":
		t.refuse(row, missingCell, "account number")
	case written == stored && mangled.MatchString(written), err == nil && len(digits) < shortestNumber:
		t.refuse(row, mangledNumber, stored)
	case err != nil:
		t.refuse(row, badNumber, stored)
	case shownErr == nil && shownDigits != digits: // as when a format puts back the zeros that the number has lost
		t.refuse(row, mangledNumber, shown)
	}
	return digits
}

func (t *table) readAmount(row int, written string) money.Amount {
	amount, err := t.amountOf(written)
	fault, isFault := errors.AsType[tablefile.Fault](err)
	switch {
	case written == "":
		t.refuse(row, missingCell, "amount")
	case isFault:
		t.faults = append(t.faults, noteOf(row, fault))
	case amount <= 0:
		t.refuse(row, notPositive, written)
	}
	return max(amount, 0)
}

func (t *table) amountOf(written string) (money.Amount, error) {
	if t.inWorkbook {
		written = tablefile.StoredAmount(written)
	}
	amount, _, err := tablefile.ParseAmount(typed.Visible(written), t.Currency)
	return amount, err
}
