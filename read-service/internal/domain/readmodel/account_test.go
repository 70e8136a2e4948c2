package readmodel

import (
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/events"
)

func TestAnAccountIsCutAsItWouldBeDecoded(t *testing.T) {
	t.Parallel()
	usual := events.Account{OwnerID: "cus_1", AccountNumber: "100482913765", Currency: "KRW", Status: "active", LedgerBalance: 1<<53 - 1}
	pot, quoted, overdrawn := usual, usual, usual
	pot.Name, pot.Pot, pot.AvailableBalance = "여행", true, 10
	quoted.Name = `","pot":true`
	overdrawn.AvailableBalance = -1
	for account, isCut := range map[events.Account]bool{usual: true, pot: true, quoted: false, overdrawn: false} {
		encoded, err := json.Marshal(account)
		require.NoError(t, err)
		state := string(encoded)
		got, err := Record{State: state}.Account()
		require.NoError(t, err)
		require.Equal(t, account, got)
		_, ok := cutAccount(state)
		require.Equal(t, isCut, ok, state)

		// Whatever a damaged state is cut into, decoding it must give the same.
		for at := range len(state) {
			for _, put := range []string{"", "0", "-", ".", `"`, `\`, ",", "}", " ", "\xff"} {
				for _, damaged := range []string{state[:at] + put, state[:at] + put + state[at:], state[:at] + put + state[at+1:]} {
					if cut, ok := cutAccount(damaged); ok {
						var decoded events.Account
						require.NoError(t, json.Unmarshal([]byte(damaged), &decoded), damaged)
						require.Equal(t, decoded, cut, damaged)
					}
				}
			}
		}
	}
}
