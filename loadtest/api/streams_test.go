package api_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func TestAStreamFollowsBalancesPotsAndDelegations(t *testing.T) {
	bank := setup(t)
	me, friend := bank.NewCustomer(1000), bank.NewCustomer(50)
	stream := me.OpenStream(nil)
	stream.AwaitBalance(me.AccountID, 1000)

	paid := me.Pay(friend, 1)
	stream.AwaitBalance(me.AccountID, 999)
	assert.Equal(t, paid.SourceVersion, stream.Accounts[me.AccountID].Version)
	pot := me.OpenPot("Rent")
	stream.AwaitBalance(pot.AccountID, 0)
	assert.Equal(t, "097 Rent", stream.Accounts[pot.AccountID].BankCode+" "+stream.Accounts[pot.AccountID].Name)

	revoke := friend.LetView(me)
	stream.AwaitBalance(friend.AccountID, 51)
	assert.Equal(t, "view", stream.Accounts[friend.AccountID].Access)
	revoke()
	stream.Until(func() bool { return len(stream.Accounts) == 2 })
	assert.NotContains(t, stream.Accounts, friend.AccountID)
}

func TestAStreamResumesWithWhatChangedWhileItWasDown(t *testing.T) {
	bank := setup(t)
	me, friend := bank.NewCustomer(1000), bank.NewCustomer(50)
	revoke := friend.LetView(me)
	stream := me.OpenStream(nil)
	stream.AwaitBalance(friend.AccountID, 50)
	stream.Close()

	revoke()
	pot := me.OpenPot("Rent")
	me.Pay(pot, 400)
	stream = me.OpenStream(stream)
	stream.AwaitBalance(me.AccountID, 600)
	stream.AwaitBalance(pot.AccountID, 400)
	assert.NotContains(t, stream.Accounts, friend.AccountID)
	assert.Equal(t, "400 invalid_request Last-Event-ID", me.OpenStream(&drive.Stream{LastID: "7"}).Outcome)
}

func TestAStreamEndsWithItsSessionAndSaysWhy(t *testing.T) {
	bank := setup(t)
	leaver, robbed := bank.NewCustomer(0), bank.NewCustomer(0)
	first, second := leaver.OpenStream(nil), robbed.OpenStream(nil)
	drive.Must(leaver.Write().DeleteSessionWithResponse(t.Context()))(t)
	drive.Must(bank.Ops(drive.Maker).RevokeDeviceWithResponse(t.Context(), robbed.CustomerID, robbed.DeviceID))(t)

	assert.Equal(t, "session_revoked", first.AwaitEnd())
	assert.Equal(t, "device_revoked", second.AwaitEnd())
	assert.Equal(t, "401 session_revoked", leaver.OpenStream(nil).Outcome)
	assert.Equal(t, "401 invalid_token", leaver.WithToken("x").OpenStream(nil).Outcome)
}

func TestAnIdleStreamHasHeartbeatsUntilItsTokenExpires(t *testing.T) {
	testbed.Slow(t)
	me := setup(t).NewCustomers(sandboxclient.NewCustomers{TokenTTLSeconds: new(30)})[0]
	stream := me.OpenStream(nil)
	assert.Equal(t, "account", stream.Next().Name)
	assert.Equal(t, "comment", stream.Next().Name, "which comes after the server's write timeout")
	assert.Equal(t, "token_expired", stream.AwaitEnd())
}

func TestStreamsAreLimitedAndOutliveRedisButNotTheirServer(t *testing.T) {
	t.Parallel()
	bank := drive.On(t, testbed.NewBank(t))
	server := drive.Must(bank.AddService(t.Context(), sandbox.ReadProgram, "--roles=api", "--max-streams=3", "--max-streams-per-customer=2"))(t)
	me, friend := bank.NewCustomer(1000).ReadingFrom(server.Address), bank.NewCustomer(0).ReadingFrom(server.Address)
	stream, spare, friends := me.OpenStream(nil), me.OpenStream(nil), friend.OpenStream(nil)
	assert.Equal(t, "429 too_many_streams", me.OpenStream(nil).Outcome)
	assert.Equal(t, "503 overloaded", friend.OpenStream(nil).Outcome)
	spare.Close()
	drive.Eventually(t, func(c *assert.CollectT) { assert.Equal(c, "200", me.OpenStream(nil).Outcome) })

	me.Pay(friend, 1)
	stream.AwaitBalance(me.AccountID, 999)
	bank.Redis.Kill()
	me.Pay(friend, 1)
	stream.AwaitBalance(me.AccountID, 998)
	drive.Must(friend.Write().DeleteSessionWithResponse(t.Context()))(t)
	assert.Equal(t, "session_revoked", friends.AwaitEnd())

	server.Stop()
	assert.Equal(t, "shutting_down", stream.AwaitEnd())
	me.Pay(friend, 1)
	stream = me.ReadingFrom(bank.Addresses.Read).OpenStream(stream)
	require.Equal(t, "200", stream.Outcome)
	stream.AwaitBalance(me.AccountID, 997)

	bank.Postgres.Kill()
	assert.Equal(t, "unavailable", stream.AwaitEnd())
}
