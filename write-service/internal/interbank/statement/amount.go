package statement

import (
	"strings"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/platform/tablefile"
)

func parseDecimal(text string, c money.Currency) (money.Amount, error) {
	amount, err := tablefile.ParseDecimal(text, c)
	return amount, worded(err)
}

func parseAmount(text string, c money.Currency) (amount money.Amount, signed bool, err error) {
	amount, signed, err = tablefile.ParseAmount(text, c)
	return amount, signed, worded(err)
}

func magnitude(amount money.Amount) money.Amount { return max(amount, -amount) }

func parseCurrency(code string) (money.Currency, error) {
	currency, err := money.ParseCurrency(strings.Replace(strings.ToUpper(code), "원", "KRW", 1))
	if err != nil {
		return "", notACurrency.with(code)
	}
	return currency, nil
}

// runningTotal adds amounts up, to check a file against its own totals. It skips any that would overflow it.
type runningTotal money.Amount

func (t *runningTotal) add(amount money.Amount) {
	if sum, fits := money.Amount(*t).Add(amount); fits {
		*t = runningTotal(sum)
	}
}
