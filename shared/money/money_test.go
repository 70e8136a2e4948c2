package money_test

import (
	"math/big"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/wonjang/wonjang/shared/money"
)

func TestAddAgreesWithBigIntegers(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		a, b := rapid.Int64().Draw(t, "a"), rapid.Int64().Draw(t, "b")
		want := new(big.Int).Add(big.NewInt(a), big.NewInt(b))

		sum, fits := money.Amount(a).Add(money.Amount(b))

		require.Equal(t, want.IsInt64(), fits)
		if fits {
			require.EqualValues(t, want.Int64(), sum)
		}
	})
}

func TestParseCurrency(t *testing.T) {
	t.Parallel()
	for code, valid := range map[string]bool{"KRW": true, "USD": true, "krw": false, "": false, "WON": false, "KRWW": false} {
		_, err := money.ParseCurrency(code)
		require.Equal(t, valid, err == nil, code)
	}
}
