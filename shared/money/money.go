// Package money holds amounts and currencies. An amount is a whole number of a
// currency's minor unit: won for KRW, cents for USD.
package money

import (
	"errors"

	"golang.org/x/text/currency"
)

// Amount is a quantity of money in minor units.
type Amount int64

// MaxAmount is the largest amount, and the largest balance of a customer. It is
// the largest integer that a JavaScript number or a Lua script keeps exactly.
const MaxAmount Amount = 1<<53 - 1

// Movable reports whether a transfer or an entry may carry a.
func (a Amount) Movable() bool { return a >= 1 && a <= MaxAmount }

// Add returns a+b, and false if the sum does not fit in an Amount.
func (a Amount) Add(b Amount) (Amount, bool) {
	sum := a + b
	return sum, (sum > a) == (b > 0)
}

// Currency is an ISO 4217 code.
type Currency string

// KRW is the currency of an account that was opened without naming one.
const KRW Currency = "KRW"

// Places returns how many decimal places c's minor unit stands for.
func (c Currency) Places() int {
	unit, _ := currency.ParseISO(string(c)) // a Currency has been checked
	places, _ := currency.Standard.Rounding(unit)
	return places
}

// ParseCurrency accepts an ISO 4217 code in capitals.
func ParseCurrency(code string) (Currency, error) {
	unit, err := currency.ParseISO(code)
	if err != nil || unit.String() != code {
		return "", errors.New("must be an ISO 4217 code in capitals, such as KRW")
	}
	return Currency(code), nil
}
