package limit_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/limit"
)

func figure(amount money.Amount) *money.Amount { return &amount }

var tiers = limit.Tiers{"plain": {
	Change:     limit.Change{PerTransfer: figure(10_000), Daily: figure(100_000)},
	Currencies: limit.ByCurrency{"USD": {PerTransfer: figure(700), Daily: figure(7000)}},
}}

func onPlain() limit.Allowance {
	won, _ := tiers.Limits("plain")
	return limit.Allowance{Won: won}
}

func limitsIn(currency money.Currency, a limit.Allowance) [3]money.Amount {
	l, _ := a.In(currency, tiers)
	return [3]money.Amount{l.PerTransfer, l.Daily, l.PerRecipient}
}

func TestOtherCurrenciesFollowWonDownAndNeverUp(t *testing.T) {
	for want, won := range map[[3]money.Amount]limit.Change{
		{700, 7000, limit.None}: {PerTransfer: figure(money.MaxAmount), Daily: figure(money.MaxAmount)},
		{350, 7000, limit.None}: {PerTransfer: figure(5000)},
		{700, 0, limit.None}:    {Daily: figure(0)},
		{700, 7000, 70}:         {PerRecipient: figure(1000)},
	} {
		assert.Equal(t, want, limitsIn("USD", onPlain().With(money.KRW, won)))
	}
}

func TestACurrencyWithNoFiguresLetsNothingThrough(t *testing.T) {
	assert.Equal(t, [3]money.Amount{0, 0, limit.None}, limitsIn("EUR", onPlain()))
	retired := onPlain()
	retired.Won.Tier = "one that has left the file"
	assert.Equal(t, [3]money.Amount{0, 0, limit.None}, limitsIn("USD", retired))
}

func TestALimitThatWasSetForACurrencyStillFollowsWonDown(t *testing.T) {
	set := onPlain().With("USD", limit.Change{Daily: figure(money.MaxAmount - 1), PerRecipient: figure(900)})
	assert.Equal(t, [3]money.Amount{700, money.MaxAmount - 1, 900}, limitsIn("USD", set))
	assert.Equal(t, [3]money.Amount{700, money.MaxAmount / 2, 90}, limitsIn("USD", set.With(money.KRW, limit.Change{Daily: figure(50_000), PerRecipient: figure(10_000)})))
	assert.Equal(t, limitsIn("USD", onPlain()), limitsIn("USD", set.OnTier(onPlain().Won)))
	assert.Equal(t, limitsIn(money.KRW, onPlain()), limitsIn(money.KRW, set))
}
