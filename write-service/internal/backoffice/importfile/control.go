package importfile

import (
	"fmt"
	"maps"
	"slices"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/domain/imports"
)

// Control is what the other core says that the file adds up to.
type Control struct {
	Accounts int
	Balances map[money.Currency]money.Amount
}

func (c Control) compare(found imports.Tally, report Report) {
	if found.Accounts != c.Accounts {
		report(Fault{Text: fmt.Sprintf("the file has %d accounts, and the control count is %d", found.Accounts, c.Accounts)})
	}
	for _, currency := range slices.Sorted(maps.Keys(found.Plus(imports.Tally{Balances: c.Balances}).Balances)) {
		sum := found.Balances[currency]
		switch total, given := c.Balances[currency]; {
		case !given:
			report(Fault{Text: fmt.Sprintf("the file has accounts in %s, and no control total is given for that", currency)})
		case sum != total:
			report(Fault{Text: fmt.Sprintf("the balances come to %s, and the control total is %s", Figure(sum, currency), Figure(total, currency))})
		}
	}
}
