package importfile

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/platform/tablefile"
	"github.com/wonjang/wonjang/write-service/internal/platform/wording"
)

// ParseBalance reads an amount in major units, such as 1,500,000 won or 12.50 dollars. A blank is not taken for zero.
func ParseBalance(text string, currency money.Currency) (money.Amount, error) {
	amount, _, err := tablefile.ParseAmount(text, currency)
	switch fault, _ := errors.AsType[tablefile.Fault](err); {
	case fault.Code == tablefile.TooManyPlaces:
		return 0, fmt.Errorf("has more decimal places than %s has", currency)
	case fault.Code == tablefile.AmountTooLarge:
		return 0, fmt.Errorf("must be at most %s", Figure(money.MaxAmount, currency))
	case err != nil || amount == 0 && !strings.ContainsAny(text, "0０"):
		return 0, cmp.Or(checkNotMangled(text), fmt.Errorf("must be an amount of %s, such as 0 or %s", currency, wording.Decimal(125_050, currency)))
	case amount < 0:
		return 0, errors.New("must not be negative, since no customer's account can be overdrawn")
	}
	return amount, nil
}

// Figure writes an amount with its currency's code.
func Figure(amount money.Amount, currency money.Currency) string {
	return wording.English.Money(amount, currency)
}
