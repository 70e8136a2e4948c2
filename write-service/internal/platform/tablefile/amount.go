package tablefile

import (
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/wonjang/wonjang/shared/money"
)

var (
	// A Korean font shows a backslash as the won sign, and ledgers mark a negative with a triangle.
	wonSigns   = strings.NewReplacer("₩", "", "원", "", `\`, "")
	minusSigns = strings.NewReplacer("−", "-", "–", "-", "△", "-", "▲", "-")

	plainNumber   = regexp.MustCompile(`^(\d+|[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d{0,2}(?:[ ']\d{3})+)(?:\.(\d+))?$`)
	commaDecimals = regexp.MustCompile(`^(\d+|[1-9]\d{0,2}(?:[. ]\d{3})+),(\d{1,2})$|^([1-9]\d{0,2}(?:\.\d{3}){2,})$`)
	separators    = strings.NewReplacer(",", "", ".", "", " ", "", "'", "")
)

// ParseDecimal reads an amount as XML has it, in major units.
func ParseDecimal(text string, c money.Currency) (money.Amount, error) {
	whole, fraction, _ := strings.Cut(strings.TrimPrefix(text, "+"), ".")
	if !AllDigits(whole + fraction) {
		return 0, NotADecimal.with(text)
	}
	return minorUnits(text, whole, fraction, c)
}

// minorUnits joins the digits before and after the decimal point of a text.
func minorUnits(text, whole, fraction string, c money.Currency) (money.Amount, error) {
	places := c.Places()
	if fraction = strings.TrimRight(fraction, "0"); len(fraction) > places {
		return 0, TooManyPlaces.with(text, c)
	}
	minor, err := strconv.ParseInt("0"+whole+fraction+strings.Repeat("0", places-len(fraction)), 10, 64)
	if err != nil || money.Amount(minor) > money.MaxAmount {
		return 0, AmountTooLarge.with(text)
	}
	return money.Amount(minor), nil
}

// AllDigits reports whether a text is one or more digits, and nothing else.
func AllDigits(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(c rune) bool { return c < '0' || c > '9' })
}

// ParseAmount reads an amount as people write it, and reports whether it had a sign. A blank or a dash is zero.
func ParseAmount(text string, c money.Currency) (amount money.Amount, signed bool, err error) {
	if text == "" {
		return 0, false, nil
	}
	if strings.Trim(text, "0123456789,.-") != "" {
		text = strings.Replace(minusSigns.Replace(norm.NFKC.String(text)), string(c), "", 1)
		if c == money.KRW {
			text = wonSigns.Replace(text)
		}
	}
	if text = strings.TrimSpace(text); text == "-" || text == "" {
		return 0, false, nil
	}
	var digits string
	isNegative := true
	switch last := len(text) - 1; {
	case text[0] == '(' && text[last] == ')':
		digits = text[1:last]
	case text[0] == '-':
		digits = text[1:]
	case text[last] == '-':
		digits = text[:last]
	default:
		digits, isNegative = strings.TrimPrefix(text, "+"), false
	}
	amount, err = parseNumber(strings.TrimSpace(digits), c)
	if isNegative {
		amount = -amount
	}
	return amount, digits != text, err
}

// parseNumber reads digits with separators, and refuses any that could be read in two ways.
func parseNumber(text string, c money.Currency) (money.Amount, error) {
	if AllDigits(text) {
		return minorUnits(text, text, "", c)
	}
	if parts := plainNumber.FindStringSubmatch(text); parts != nil {
		if len(parts[1]) <= 3 && len(parts[2]) == 3 {
			return 0, AmbiguousAmount.with(text)
		}
		return minorUnits(text, separators.Replace(parts[1]), parts[2], c)
	}
	if parts := commaDecimals.FindStringSubmatch(text); parts != nil {
		return minorUnits(text, separators.Replace(parts[1]+parts[3]), parts[2], c)
	}
	return 0, NotAnAmount.with(text)
}

// StoredAmount writes the number that a workbook stores for an amount without an exponent, and without
// the noise of binary fractions. Any other value is returned as it is.
func StoredAmount(value string) string {
	stored, err := strconv.ParseFloat(value, 64)
	if err != nil || AllDigits(value) || len(value) <= 15 && !strings.ContainsAny(value, "Ee") {
		return value
	}
	exact, _ := strconv.ParseFloat(strconv.FormatFloat(stored, 'g', 15, 64), 64) // a spreadsheet keeps 15 digits
	return strconv.FormatFloat(exact, 'f', -1, 64)
}
