package console

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
)

// parseMoney reads an amount above zero as people write it in a currency, and as the console prints it: 60,000원 or
// 12.50 USD. More decimals than the currency has are refused, since 1.000 could mean one or a thousand.
func parseMoney(typed string, currency money.Currency) (money.Amount, error) {
	figure := strings.TrimSuffix(typed, string(currency))
	if currency == money.KRW {
		figure = strings.TrimSuffix(figure, "원")
	}
	whole, fraction, hasPoint := strings.Cut(strings.TrimSpace(figure), ".")
	missing := currency.Places() - len(fraction)
	if missing < 0 && wholeAmount.MatchString(whole) {
		return 0, problem.Field("amount", fmt.Sprintf("has more decimal places than %s has, and should look like %s", currency, decimal(125_050, currency)))
	}
	if wholeAmount.MatchString(whole) && hasPoint == (fraction != "") {
		minor, err := strconv.ParseInt(strings.ReplaceAll(whole, ",", "")+fraction+strings.Repeat("0", missing), 10, 64)
		if err == nil && money.Amount(minor).Movable() {
			return money.Amount(minor), nil
		}
	}
	return 0, problem.Field("amount", fmt.Sprintf("must be an amount of %s above zero, such as %s", currency, decimal(125_050, currency)))
}
