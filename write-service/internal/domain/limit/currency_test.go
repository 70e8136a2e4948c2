package limit_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/domain/limit"
)

var tiers = limit.Tiers{"plain": {
	Change:     limit.Change{PerTransfer: new(money.Amount(10_000)), Daily: new(money.Amount(100_000))},
	Currencies: limit.ByCurrency{"USD": {PerTransfer: new(money.Amount(700)), Daily: new(money.Amount(7000))}},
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
		{700, 7000, limit.None}: {PerTransfer: new(money.MaxAmount), Daily: new(money.MaxAmount)},
		{350, 7000, limit.None}: {PerTransfer: new(money.Amount(5000))},
		{700, 0, limit.None}:    {Daily: new(money.Amount(0))},
		{700, 7000, 70}:         {PerRecipient: new(money.Amount(1000))},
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
	set := onPlain().With("USD", limit.Change{Daily: new(money.MaxAmount - 1), PerRecipient: new(money.Amount(900))})
	assert.Equal(t, [3]money.Amount{700, money.MaxAmount - 1, 900}, limitsIn("USD", set))
	assert.Equal(t, [3]money.Amount{700, money.MaxAmount / 2, 90}, limitsIn("USD", set.With(money.KRW, limit.Change{Daily: new(money.Amount(50_000)), PerRecipient: new(money.Amount(10_000))})))
	assert.Equal(t, limitsIn("USD", onPlain()), limitsIn("USD", set.OnTier(onPlain().Won)))
	assert.Equal(t, limitsIn(money.KRW, onPlain()), limitsIn(money.KRW, set))
}

func TestACustomersOwnLimitNeverLoosensWhatTheBankSetsLater(t *testing.T) {
	own := onPlain().Lowered("USD", limit.Change{PerRecipient: new(limit.None - 1), PerTransfer: new(money.Amount(500))})

	assert.Equal(t, [3]money.Amount{500, 7000, 70}, limitsIn("USD", own.With(money.KRW, limit.Change{PerRecipient: new(money.Amount(1000))})))
	assert.Equal(t, [3]money.Amount{900, 7000, limit.None - 1}, limitsIn("USD", own.With("USD", limit.Change{PerTransfer: new(money.Amount(900))})), "the bank can raise it again")
	assert.EqualValues(t, 250, limitsIn("USD", own.Lowered(money.KRW, limit.Change{PerTransfer: new(money.Amount(5000))}))[0])
}
