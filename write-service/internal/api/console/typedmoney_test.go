package console

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/wonjang/wonjang/shared/money"
)

func TestAnAmountIsReadOnlyIfItCanMeanOneThing(t *testing.T) {
	const refused = 0
	for currency, cases := range map[money.Currency]map[string]money.Amount{
		"KRW": {"60000": 60_000, "60,000원": 60_000, "1,250,000 KRW": 1_250_000, "1.000": refused, "1.": refused, "6,00": refused, "5 USD": refused, "": refused},
		"USD": {
			"12": 1200, "12.5": 1250, "0.05": 5, "1,000.00 USD": 100_000, "90,071,992,547,409.91": money.MaxAmount, "90,071,992,547,409.92": refused,
			"12,50": refused, "1.000": refused, ".5": refused, "1.-5": refused, "-1": refused, "0.00": refused, "5원": refused, "1.2.3": refused,
		},
	} {
		for typed, want := range cases {
			got, err := parseMoney(typed, currency)
			assert.Equal(t, want, got, "%s in %s", typed, currency)
			assert.Equal(t, want == refused, err != nil, "%s in %s", typed, currency)
		}
	}
}
