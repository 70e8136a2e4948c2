package importfile

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/typed"
	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/limit"
	"github.com/wonjang/wonjang/write-service/internal/domain/risk"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
)

// spreadsheetDigits is how many digits of a number a spreadsheet keeps. It turns the rest into zeros.
const spreadsheetDigits = 15

const exportAgain = "export the file again, and do not save it from a spreadsheet unless the column is formatted as text"

var (
	scientific = regexp.MustCompile(`^\d[.,]\d+[eE]\+?\d+$|^\d[eE]\+\d+$`)
	errMangled = errors.New("has been turned into a number such as 1.1E+11 by a spreadsheet, and has lost digits: " + exportAgain)

	statuses = map[string]ledger.Status{
		"": ledger.Active, "active": ledger.Active, "정상": ledger.Active, "frozen": ledger.Frozen, "동결": ledger.Frozen, "정지": ledger.Frozen,
	}
)

// parse reports every value of a row that is wrong.
func (r *reader) parse(values [columnCount]string) (parsed row, sound bool) {
	before := r.faults
	check := func(c column, err error) bool {
		if err != nil {
			r.fault("%s %s", c, err)
		}
		return err == nil
	}
	var err error
	parsed.line, parsed.externalID, parsed.name = r.line, typed.Normal(typed.Visible(values[externalIDColumn])), typed.Normal(values[nameColumn])
	check(externalIDColumn, cmp.Or(checkNotMangled(parsed.externalID), customer.CheckExternalID(parsed.externalID)))
	check(nameColumn, customer.CheckName(parsed.name))
	parsed.number, err = r.parseNumber(values[numberColumn])
	check(numberColumn, err)
	if parsed.currency, err = r.parseCurrency(values[currencyColumn]); check(currencyColumn, err) {
		parsed.balance, err = ParseBalance(values[balanceColumn], parsed.currency)
		check(balanceColumn, err)
	}
	if parsed.status = statuses[strings.ToLower(typed.Normal(values[statusColumn]))]; parsed.status == "" {
		check(statusColumn, errors.New("must be active or frozen; leave a closed account out"))
	}
	parsed.limits, err = r.Policy.Tiers.Limits(cmp.Or(values[tierColumn], limit.Default.Tier))
	check(tierColumn, err)
	parsed.riskProfile = cmp.Or(values[riskProfileColumn], risk.Standard)
	check(riskProfileColumn, r.Policy.CheckProfile(parsed.riskProfile))
	return parsed, r.faults == before
}

func checkNotMangled(text string) error {
	if strings.ContainsAny(text, "eE") && scientific.MatchString(text) {
		return errMangled
	}
	return nil
}

func (r *reader) parseNumber(text string) (string, error) {
	digits, err := transfer.ParseAccountNumber(strings.TrimPrefix(text, "'")) // which tells a spreadsheet that it is text
	switch {
	case err != nil:
		return "", cmp.Or(checkNotMangled(text), err)
	case len(r.NumberLengths) > 0 && !slices.Contains(r.NumberLengths, len(digits)):
		return "", fmt.Errorf("has %d digits, which is not in --number-lengths: a spreadsheet may have dropped its leading zeros", len(digits))
	case digits == text:
		r.long.note(digits, r.line)
	}
	return digits, nil
}

func (r *reader) parseCurrency(text string) (money.Currency, error) {
	code := strings.ToUpper(text)
	if code == "" || typed.Normal(code) == "원" {
		code = string(money.KRW)
	}
	if kept := slices.Index(r.Currencies, money.Currency(code)); kept >= 0 {
		return r.Currencies[kept], nil
	}
	return "", fmt.Errorf("must be one that the bank keeps: %v", r.Currencies)
}

// longNumbers notes, by their length, the plain numbers that have more digits than a spreadsheet keeps. One that ends
// in zeros may be genuine. But if all of a length do, they have been rounded, and belong to nobody or to someone else.
type longNumbers map[int]struct {
	anyIntact bool
	rows      []int
}

func (l longNumbers) note(digits string, row int) {
	if len(digits) <= spreadsheetDigits || digits[0] == '0' { // a spreadsheet would have dropped that zero
		return
	}
	ofLength := l[len(digits)]
	if ofLength.anyIntact = ofLength.anyIntact || strings.Trim(digits[spreadsheetDigits:], "0") != ""; !ofLength.anyIntact {
		ofLength.rows = append(ofLength.rows, row)
	}
	l[len(digits)] = ofLength
}

func (l longNumbers) reportRounded(report Report) {
	for _, length := range slices.Sorted(maps.Keys(l)) {
		if l[length].anyIntact {
			continue
		}
		text := fmt.Sprintf("%s has only zeros after digit %d, as has every number of %d digits here, so a spreadsheet seems to have rounded it: %s. "+
			"If it is right, write it with a hyphen", numberColumn, spreadsheetDigits, length, exportAgain)
		for _, row := range l[length].rows {
			report(Fault{row, text})
		}
	}
}
