package iso20022

import (
	"math"
	"math/big"
	"regexp"
	"strconv"

	"github.com/wonjang/wonjang/shared/money"
)

// minorUnits returns a currency's decimal places, and how many minor units make one major unit.
func minorUnits(c money.Currency) (places int, perMajor *big.Rat) {
	places = c.Places()
	return places, big.NewRat(int64(math.Pow10(places)), 1)
}

func amountElement(name string, amount money.Amount, c money.Currency) element {
	if c.Places() == 0 { // as the won has, which spares the fractions
		return nest(name, element{Currency: string(c), Text: strconv.FormatInt(int64(amount), 10)})
	}
	places, perMajor := minorUnits(c)
	major := new(big.Rat).Quo(big.NewRat(int64(amount), 1), perMajor)
	return nest(name, element{Currency: string(c), Text: major.FloatString(places)})
}

// decimal is checked first, because big.Rat would also accept fractions and exponents.
var decimal = regexp.MustCompile(`^\+?(\d+\.?\d*|\.\d+)$`)

func (r *reader) amount(path string) (money.Amount, money.Currency) {
	text := r.required(path, 40)
	c, err := money.ParseCurrency(r.one(path).Currency)
	if err != nil {
		r.fail(path+"/@Ccy", err.Error())
	}
	if !decimal.MatchString(text) {
		r.fail(path, "must be a decimal number")
	}
	if r.err != nil {
		return 0, ""
	}
	_, perMajor := minorUnits(c)
	minor, _ := new(big.Rat).SetString(text)
	minor.Mul(minor, perMajor)
	amount := money.Amount(minor.Num().Int64())
	if !minor.IsInt() || !minor.Num().IsInt64() || !amount.Movable() {
		r.fail(path, "must be a whole number of the currency's minor unit, from 1 to 2^53-1")
	}
	return amount, c
}
