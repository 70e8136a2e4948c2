package statement

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/wonjang/wonjang/shared/money"
)

var (
	errNotAnAmount = errors.New("is not an amount; write it like 1,250,000")

	// A Korean font shows a backslash as the won sign, and ledgers mark a negative with a triangle.
	wonSigns   = strings.NewReplacer("₩", "", "원", "", `\`, "")
	minusSigns = strings.NewReplacer("−", "-", "–", "-", "△", "-", "▲", "-")

	plainNumber   = regexp.MustCompile(`^(\d+|[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d{0,2}(?:[ ']\d{3})+)(?:\.(\d+))?$`)
	commaDecimals = regexp.MustCompile(`^(\d+|[1-9]\d{0,2}(?:[. ]\d{3})+),(\d{1,2})$|^([1-9]\d{0,2}(?:\.\d{3}){2,})$`)
	separators    = strings.NewReplacer(",", "", ".", "", " ", "", "'", "")
)

// parseDecimal reads an amount as XML has it, in major units.
func parseDecimal(text string, c money.Currency) (money.Amount, error) {
	whole, fraction, _ := strings.Cut(strings.TrimPrefix(text, "+"), ".")
	if !allDigits(whole + fraction) {
		return 0, errors.New("is not a decimal number")
	}
	return minorUnits(whole, fraction, c)
}

func minorUnits(whole, fraction string, c money.Currency) (money.Amount, error) {
	places := c.Places()
	if fraction = strings.TrimRight(fraction, "0"); len(fraction) > places {
		return 0, fmt.Errorf("has more decimal places than %s", c)
	}
	minor, err := strconv.ParseInt("0"+whole+fraction+strings.Repeat("0", places-len(fraction)), 10, 64)
	if err != nil || money.Amount(minor) > money.MaxAmount {
		return 0, errors.New("is too large")
	}
	return money.Amount(minor), nil
}

func allDigits(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(c rune) bool { return c < '0' || c > '9' })
}

// parseAmount reads an amount as people write it, and says whether it had a sign. A blank is zero.
func parseAmount(text string, c money.Currency) (amount money.Amount, signed bool, err error) {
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
	negative := true
	switch last := len(text) - 1; {
	case text[0] == '(' && text[last] == ')':
		digits = text[1:last]
	case text[0] == '-':
		digits = text[1:]
	case text[last] == '-':
		digits = text[:last]
	default:
		digits, negative = strings.TrimPrefix(text, "+"), false
	}
	amount, err = parseNumber(strings.TrimSpace(digits), c)
	if negative {
		amount = -amount
	}
	return amount, digits != text, err
}

func parseNumber(text string, c money.Currency) (money.Amount, error) {
	if allDigits(text) {
		return minorUnits(text, "", c)
	}
	if parts := plainNumber.FindStringSubmatch(text); parts != nil {
		if len(parts[1]) <= 3 && len(parts[2]) == 3 {
			return 0, errors.New("is ambiguous, as the point may mark thousands or decimals; write it like 1,250")
		}
		return minorUnits(separators.Replace(parts[1]), parts[2], c)
	}
	if parts := commaDecimals.FindStringSubmatch(text); parts != nil {
		return minorUnits(separators.Replace(parts[1]+parts[3]), parts[2], c)
	}
	return 0, errNotAnAmount
}

// total adds amounts up for a warning, and stops at the ends of the range.
type total money.Amount

func (t *total) add(amount money.Amount) {
	if sum, fits := money.Amount(*t).Add(amount); fits {
		*t = total(sum)
	}
}
