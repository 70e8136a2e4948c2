package customerapi

import (
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/events"
	"github.com/wonjang/wonjang/read-service/internal/api/customerapi/model"
	"github.com/wonjang/wonjang/read-service/internal/retail/balance"
)

func TestABalanceIsWrittenAsItsDocumentHasIt(t *testing.T) {
	t.Parallel()
	asOf := time.UnixMicro(1_790_000_000_000_120).UTC()
	want, err := json.Marshal(model.Balance{
		AccountID: "acc_1", AsOf: asOf, AvailableBalance: -5, Currency: "KRW", LedgerBalance: 1<<53 - 1, Source: "ledger", Stale: true, Version: 7,
	})
	require.NoError(t, err)
	require.Equal(t, string(want), string(appendBalance(nil, balance.Balance{
		Account:   events.Account{Currency: "KRW", LedgerBalance: 1<<53 - 1, AvailableBalance: -5},
		AccountID: "acc_1", AsOf: asOf, Source: balance.FromLedger, Stale: true, Version: 7,
	})))
}
