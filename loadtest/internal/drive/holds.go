package drive

import (
	"crypto/rand"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/ledgerclient"
)

// HoldOf returns a request to hold won for an hour.
func HoldOf(account string, amount int64) ledgerclient.NewHold {
	return ledgerclient.NewHold{AccountID: account, Amount: amount, Currency: "KRW", ExpiresAt: time.Now().Add(time.Hour), Description: "A hotel's deposit"}
}

// PlaceHold places a hold under a new key, and fails the test unless it is open.
func PlaceHold(t testing.TB, api *ledgerclient.ClientWithResponses, wanted ledgerclient.NewHold) ledgerclient.Hold {
	t.Helper()
	reply := Must(api.PlaceHoldWithResponse(t.Context(), &ledgerclient.PlaceHoldParams{IdempotencyKey: rand.Text()}, wanted))(t)
	require.NotNil(t, reply.JSON201, "%s", reply.Body)
	return *reply.JSON201
}

// CaptureOf returns the transaction that takes an amount from a hold to an account.
func CaptureOf(h ledgerclient.Hold, to string, amount int64, keepRest bool) ledgerclient.NewTransaction {
	debit := Debit(h.AccountID, amount)
	debit.HoldID, debit.KeepRest = h.HoldID, keepRest
	return Posting(h.Description, debit, Credit(to, amount))
}

// Capture posts that transaction under a new key. Any goroutine may call it.
func Capture(t testing.TB, api *ledgerclient.ClientWithResponses, h ledgerclient.Hold, to string, amount int64, keepRest bool) (*ledgerclient.PostTransactionReply, error) {
	return api.PostTransactionWithResponse(t.Context(), &ledgerclient.PostTransactionParams{IdempotencyKey: rand.Text()}, CaptureOf(h, to, amount, keepRest))
}
