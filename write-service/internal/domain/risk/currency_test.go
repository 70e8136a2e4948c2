package risk_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/domain/risk"
	"github.com/wonjang/wonjang/write-service/internal/retail/policyfile"
)

func factsIn(currency money.Currency, amount money.Amount) risk.Facts {
	f := facts(amount)
	f.Currency = currency
	return f
}

func TestTheDefaultThresholdsOfEachCurrency(t *testing.T) {
	policy, err := policyfile.Load("")
	require.NoError(t, err)
	for currency, large := range map[money.Currency]money.Amount{
		"KRW": 1_000_000, "USD": 700_00, "EUR": 600_00, "JPY": 100_000, "GBP": 500_00, "CNY": 5_000_00,
	} {
		for amount, want := range map[money.Amount]risk.Grade{large - 1: "", large: risk.Challenge, 10*large - 1: risk.Challenge, 10 * large: risk.Refer} {
			f := factsIn(currency, amount)
			f.EnrolledAt = noon.Add(-time.Hour)
			assert.Equal(t, want, policy.Assess(f).Live.Grade, "%d %s", amount, currency)
		}
	}
}

func TestACurrencyWithNoFigureMeetsAThreshold(t *testing.T) {
	for condition, met := range map[string]bool{
		"amount_from: 5000":                                               true,
		"amount_from: {KRW: 5000, EUR: 5000}":                             true,
		"amount_from: {USD: 5000}":                                        false,
		"amount_from: 5000, currency: USD":                                false,
		"amount_from: 10_000_000_000_000_000":                             false,
		"velocity: {by: customer, within: 1h, amount: 5000}":              true,
		"velocity: {by: address, within: 1h, amount: {USD: 5000}}":        false,
		"velocity: {by: device, within: 1h, amount: 5000}, currency: USD": false,
	} {
		policy, err := load(t, withRule("{name: a, grade: review, "+condition+"}"))
		require.NoError(t, err, condition)
		assert.Equal(t, met, policy.Assess(factsIn("USD", 1)).Live.Grade == risk.Refer, condition)
		assert.Empty(t, policy.Assess(factsIn("USD", 0)).Live, "a delegate who may only view: %s", condition)
	}
}

func TestEachCurrencyHasItsOwnBucket(t *testing.T) {
	policy, err := load(t, withRule("{name: fast, grade: block, velocity: {by: customer, within: 1h, amount: {KRW: 1000, USD: 1_00}}}"))
	require.NoError(t, err)
	var counters risk.Counters
	for i, step := range []struct {
		currency  money.Currency
		amount    money.Amount
		overflows bool
	}{{"EUR", 1, true}, {"USD", 1_00, false}, {"KRW", 1000, false}, {"USD", 1, true}, {"KRW", 1, true}} {
		f := factsIn(step.currency, step.amount)
		f.Counters = counters
		got := policy.Assess(f)
		assert.Equal(t, step.overflows, got.Live.Grade == risk.Block, "step %d", i)
		counters = got.Counters
	}
	assert.Contains(t, counters, "fast", "the bucket of won has the name that it is stored under")
}

func TestAFaultyFigureIsRefusedWithItsCause(t *testing.T) {
	for text, want := range map[string]string{
		withRule("{name: a, grade: block, amount_from: {usd: 1}}"):                         `"usd" must be an ISO 4217 code`,
		withRule("{name: a, grade: block, amount_from: {USD: 700.00}}"):                    "whole number of minor units",
		withRule("{name: a, grade: block, amount_from: {USD: }}"):                          "whole number of minor units",
		withRule("{name: a, grade: block, amount_from: {USD: -1}}"):                        "whole number of minor units",
		withRule("{name: a, grade: block, amount_from: {}}"):                               "names no currency",
		withRule("{name: a, grade: block, currency: USD, amount_from: {KRW: 1}}"):          "a rule for USD",
		withRule("{name: a, grade: block, velocity: {by: device, within: 1h, amount: 0}}"): "transfers or amount",
		"tiers: {a: {currencies: {USD: {daily: 1}}}}":                                      "currencies.USD.per_transfer is required",
		"tiers: {a: {currencies: {USD: {daily: 1.50, per_transfer: 1}}}}":                  "whole number of minor units",
		"tiers: {a: {currencies: {USD: {daily: 1, per_transfer: 1, weekly: 1}}}}":          "field weekly not found",
		"tiers: {a: {currencies: {KRW: {daily: 1, per_transfer: 1}}}}":                     "currencies.KRW must be left out",
	} {
		_, err := load(t, text)
		assert.ErrorContains(t, err, want, text)
	}
}
