package api_test

import (
	"crypto/ecdsa"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func signIn(t *testing.T, c *drive.Customer) string {
	t.Helper()
	return drive.Must(c.Device().SignIn(t.Context(), c.Write()))(t).Token
}

func challengeFor(t *testing.T, c *drive.Customer) string {
	t.Helper()
	asked := drive.Must(c.Write().CreateChallengeWithResponse(t.Context(), writeclient.CreateChallengeJSONRequestBody{DeviceID: c.DeviceID}))(t)
	require.Equal(t, "200", drive.Outcome(asked))
	return asked.JSON200.Challenge
}

func answer(t *testing.T, c *drive.Customer, challenge, signature string) (*writeclient.CreateSessionReply, error) {
	return c.Write().CreateSessionWithResponse(t.Context(), writeclient.CreateSessionJSONRequestBody{DeviceID: c.DeviceID, Challenge: challenge, Signature: signature})
}

// refusedEverywhere checks the write service at once, and the read service once it has heard.
func refusedEverywhere(t *testing.T, c *drive.Customer, code string) {
	t.Helper()
	ctx, want := t.Context(), "401 "+code
	assert.Equal(t, want, drive.Outcome(c.Send("key", c.Request(c.Destination(), 1))))
	assert.Equal(t, want, drive.Result(c.Write().GetLimitsWithResponse(ctx)))
	assert.Equal(t, want, drive.Result(c.Write().ListTransfersWithResponse(ctx, nil)))
	drive.Eventually(t, func(collect *assert.CollectT) {
		assert.Equal(collect, want, drive.Result(c.Read().GetBalanceWithResponse(ctx, c.AccountID, nil)))
		assert.Equal(collect, want, drive.Result(c.Read().ListAccountsWithResponse(ctx, nil)))
		assert.Equal(collect, want, drive.Result(c.Read().ListTransactionsWithResponse(ctx, c.AccountID, nil)))
	})
}

func TestSigningInTakesTheDevicesOwnSignature(t *testing.T) {
	bank := setup(t)
	customer, other := bank.NewCustomer(0), bank.NewCustomer(0)
	challenge, theirs := challengeFor(t, customer), challengeFor(t, other)
	sign := func(by *drive.Customer, text string) string { return drive.Must(by.Device().Sign(text))(t) }

	assert.Equal(t, "401 invalid_signature", drive.Result(answer(t, customer, challenge, sign(other, challenge))))
	assert.Equal(t, "401 invalid_signature", drive.Result(answer(t, customer, challenge, sign(customer, "something else"))))
	assert.Equal(t, "401 invalid_signature", drive.Result(answer(t, customer, challenge, "not base64")))
	assert.Equal(t, "401 invalid_signature", drive.Result(answer(t, customer, theirs, sign(customer, theirs))))
	assert.Equal(t, "401 invalid_signature", drive.Result(answer(t, customer, "made up", sign(customer, "made up"))))
	assert.Equal(t, "400 invalid_request signature", drive.Result(answer(t, customer, challenge, "")))

	// WebCrypto gives r and s side by side.
	digest := sha256.Sum256([]byte(challenge))
	r, s, err := ecdsa.Sign(rand.Reader, customer.Device().Key, digest[:])
	require.NoError(t, err)
	raw := base64.StdEncoding.EncodeToString(append(r.FillBytes(make([]byte, 32)), s.FillBytes(make([]byte, 32))...))
	started := drive.Must(answer(t, customer, challenge, raw))(t)
	require.Equal(t, "201", drive.Outcome(started))
	assert.Equal(t, customer.AccountID, customer.WithToken(started.JSON201.Token).Balance(0).AccountID)
}

func TestAChallengeIsGoodOnce(t *testing.T) {
	bank := setup(t)
	customer := bank.NewCustomer(0)
	instances := []*drive.Customer{customer, customer.WritingTo(secondWriter(t, bank))}
	challenge := challengeFor(t, customer)
	signature := drive.Must(customer.Device().Sign(challenge))(t)

	replies := drive.Race(t, 10, func(i int) (*writeclient.CreateSessionReply, error) {
		return answer(t, instances[i%2], challenge, signature)
	})

	assert.Equal(t, map[string]int{"201": 1, "401 invalid_signature": 9}, drive.Tally(replies))
}

func TestSigningOutEndsOneSessionOnEveryInstance(t *testing.T) {
	bank := setup(t)
	customer := bank.NewCustomer(0)
	elsewhere, kept := customer.WritingTo(secondWriter(t, bank)), customer.WithToken(signIn(t, customer))
	elsewhere.UsedToday() // so that both services have seen the token while it was good
	customer.Balance(0)

	require.Equal(t, "204", drive.Result(customer.Write().DeleteSessionWithResponse(t.Context())))

	refusedEverywhere(t, elsewhere, "session_revoked")
	assert.Zero(t, kept.UsedToday())
	assert.Zero(t, kept.Balance(0).LedgerBalance)
}

func TestARevokedDeviceLosesItsSessionsAndCannotSignIn(t *testing.T) {
	bank := setup(t)
	customer := bank.NewCustomer(0)
	customer.Balance(0)

	require.Equal(t, "200", drive.Result(bank.Ops(drive.Maker).RevokeDeviceWithResponse(t.Context(), customer.CustomerID, customer.DeviceID)))

	refusedEverywhere(t, customer, "device_revoked")
	challenge := challengeFor(t, customer)
	assert.Equal(t, "401 device_revoked", drive.Result(answer(t, customer, challenge, drive.Must(customer.Device().Sign(challenge))(t))))
}

func TestATokenExpires(t *testing.T) {
	customer := setup(t).NewCustomers(sandboxclient.NewCustomers{TokenTTLSeconds: new(1)})[0]

	drive.Eventually(t, func(c *assert.CollectT) {
		assert.Equal(c, "401 token_expired", drive.Result(customer.Write().GetLimitsWithResponse(t.Context())))
	})
	refusedEverywhere(t, customer, "token_expired")
}

func TestOnlyTheBanksOwnTokensCount(t *testing.T) {
	bank := setup(t)
	customer, other := bank.NewCustomer(0), bank.NewCustomer(0)
	mine, theirs := strings.Split(customer.Token, "."), strings.Split(other.Token, ".")
	unsigned := base64.RawURLEncoding.EncodeToString([]byte(`{"alg":"none"}`)) + "." + mine[1] + "."

	for _, token := range []string{"", unsigned, mine[0] + "." + mine[1] + "." + theirs[2], bank.Operators[drive.Maker].Token} {
		refusedEverywhere(t, customer.WithToken(token), "invalid_token")
	}
	assert.Equal(t, "401 invalid_token", drive.Result(bank.OpsWith(customer.Token).GetCustomerWithResponse(t.Context(), customer.CustomerID)))
}
