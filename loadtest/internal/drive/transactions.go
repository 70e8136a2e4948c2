package drive

import (
	"crypto/rand"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/ledgerclient"
)

// Debit returns a leg that takes money from an account.
func Debit(account string, amount int64) ledgerclient.NewLeg {
	return ledgerclient.NewLeg{AccountID: account, Direction: ledgerclient.DirectionDebit, Amount: amount}
}

// Credit returns a leg that puts money into an account.
func Credit(account string, amount int64) ledgerclient.NewLeg {
	return ledgerclient.NewLeg{AccountID: account, Direction: ledgerclient.DirectionCredit, Amount: amount}
}

// Described returns a leg with a description of its own.
func Described(leg ledgerclient.NewLeg, description string) ledgerclient.NewLeg {
	leg.Description = description
	return leg
}

// Posting returns a request for a transaction in won.
func Posting(description string, legs ...ledgerclient.NewLeg) ledgerclient.NewTransaction {
	return ledgerclient.NewTransaction{Currency: "KRW", Description: description, Legs: legs}
}

// TryPost asks for a transaction, and returns whatever the answer is.
func TryPost(t testing.TB, api *ledgerclient.ClientWithResponses, key string, request ledgerclient.NewTransaction) *ledgerclient.PostTransactionReply {
	t.Helper()
	return Must(api.PostTransactionWithResponse(t.Context(), &ledgerclient.PostTransactionParams{IdempotencyKey: key}, request))(t)
}

// Post asks for a transaction under a new key, and fails the test unless it is posted.
func Post(t testing.TB, api *ledgerclient.ClientWithResponses, request ledgerclient.NewTransaction) ledgerclient.Transaction {
	t.Helper()
	reply := TryPost(t, api, rand.Text(), request)
	require.NotNil(t, reply.JSON201, "%s", reply.Body)
	return *reply.JSON201
}

// Reverse asks for a transaction's reversal, which it describes as "Undone", and returns whatever the answer is.
func Reverse(t testing.TB, api *ledgerclient.ClientWithResponses, transaction, key string) *ledgerclient.ReverseTransactionReply {
	t.Helper()
	return Must(api.ReverseTransactionWithResponse(t.Context(), transaction,
		&ledgerclient.ReverseTransactionParams{IdempotencyKey: key}, ledgerclient.Reversal{Description: "Undone"}))(t)
}
