package drive

import (
	"crypto/rand"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client"
	"github.com/wonjang/wonjang/contracts/client/ledgerclient"
)

// Bookkeeper returns the ledger API as a new back end that has all of its scopes.
func (b Bank) Bookkeeper() *ledgerclient.ClientWithResponses {
	b.t.Helper()
	return b.LedgerAs(b.NewBackEnd("ledger:read", "ledger:post", "ledger:debit_customers"))
}

// LedgerAs returns the ledger API with a new token of a back end.
func (b Bank) LedgerAs(backEnd client.BackEnd) *ledgerclient.ClientWithResponses {
	b.t.Helper()
	return b.LedgerWith(Must(backEnd.SignIn(b.t.Context()))(b.t).AccessToken)
}

// LedgerWith returns the ledger API as whoever has a token.
func (b Bank) LedgerWith(token string) *ledgerclient.ClientWithResponses {
	return &ledgerclient.ClientWithResponses{ClientInterface: &ledgerclient.Client{
		Server: "http://" + b.Addresses.Ops, Client: heldToContract{b.t, ledgerContract},
		RequestEditors: []ledgerclient.RequestEditorFn{client.Bearer(token)},
	}}
}

// NewChartAccount defines an account with a code of its own, and returns its id.
func NewChartAccount(t testing.TB, api *ledgerclient.ClientWithResponses, accountType ledgerclient.AccountType, currency string) string {
	t.Helper()
	wanted := ledgerclient.NewChartAccount{Code: rand.Text(), Name: "A test's " + string(accountType), Type: accountType, Currency: currency}
	reply := Must(api.DefineAccountWithResponse(t.Context(), wanted))(t)
	require.NotNil(t, reply.JSON201, "%s", reply.Body)
	return reply.JSON201.AccountID
}
