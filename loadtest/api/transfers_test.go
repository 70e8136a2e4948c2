package api_test

import (
	"crypto/rand"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/readclient"
	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

const maxAmount = 1<<53 - 1

func TestMoneyIsSentAndTheBalanceArrivesInRedis(t *testing.T) {
	bank := setup(t)
	sender, shop := bank.NewCustomer(1_250_000), bank.NewCustomer(0)
	request := sender.Request(shop.Destination(), 50_000)
	request.Memo = `점심 <b>&"🍜'; DROP TABLE transfers`

	reply := sender.Send(rand.Text(), request)

	require.Equal(t, "201", drive.Outcome(reply))
	sent := *reply.JSON201
	assert.Equal(t, writeclient.StatusPOSTED, sent.Status)
	assert.Equal(t, "이체 완료", sent.Message)
	assert.Equal(t, request.Memo, sent.Memo)
	assert.False(t, replayed(reply))
	assert.EqualValues(t, 1_200_000, sender.Balance(sent.SourceVersion).AvailableBalance)

	// Nobody asks for the shop's balance with min_version, so only an event can put it in Redis.
	drive.Eventually(t, func(c *assert.CollectT) {
		read, err := shop.Read().GetBalanceWithResponse(t.Context(), shop.AccountID, nil)
		require.Equal(c, "200", drive.Result(read, err))
		assert.Equal(c, readclient.BalanceSourceProjection, read.JSON200.Source)
		assert.EqualValues(c, 50_000, read.JSON200.LedgerBalance)
	})

	found := drive.Must(sender.Write().GetTransferWithResponse(t.Context(), sent.TransferID,
		&writeclient.GetTransferParams{AcceptLanguage: new("en-GB,en;q=0.9,ko;q=0.5")}))(t)
	sent.Message = "Sent"
	assert.Equal(t, &sent, found.JSON200)
}

func TestADeclineMovesNothingAndKeepsItsKey(t *testing.T) {
	bank := setup(t)
	sender := bank.NewCustomers(sandboxclient.NewCustomers{Balance: 10_000, PerTransferLimit: new(int64(20_000))})[0]
	shop, frozen, full := bank.NewCustomer(0), bank.NewCustomer(0), bank.NewCustomer(maxAmount)
	dollars := shop.WithNewAccount("USD", 0)
	require.Equal(t, "200", drive.Result(bank.Ops(drive.Maker).FreezeAccountWithResponse(t.Context(), frozen.AccountID)))

	for reason, request := range map[string]writeclient.TransferRequest{
		"insufficient_funds":  sender.Request(shop.Destination(), 10_001),
		"limit_exceeded":      sender.Request(shop.Destination(), 20_001),
		"recipient_not_found": sender.Request(writeclient.Destination{BankCode: "097", AccountNumber: "1"}, 1),
		"same_account":        sender.Request(sender.Destination(), 1),
		"currency_mismatch":   sender.Request(dollars.Destination(), 1),
		"account_inactive":    sender.Request(frozen.Destination(), 1),
		"balance_overflow":    sender.Request(full.Destination(), 1),
	} {
		first, again := sender.Send(reason, request), sender.Send(reason, request)

		require.Equal(t, "422 "+reason, drive.Outcome(first))
		failed := drive.TransferIn(first)
		assert.Equal(t, writeclient.StatusFAILED, failed.Status)
		assert.Equal(t, reason, failed.Reason)
		assert.Equal(t, new(false), failed.Retryable)
		assert.Equal(t, failed, drive.TransferIn(again))
		assert.True(t, replayed(again))
		assert.Equal(t, "409 idempotency_key_reused", drive.Outcome(sender.Send(reason, sender.Request(shop.Destination(), 2))))
	}
	assert.EqualValues(t, 10_000, sender.Account().AvailableBalance)
	assert.Zero(t, sender.UsedToday())

	// A replay is not judged again, though the money is there now.
	require.NoError(t, bank.Fund(t.Context(), sender.AccountID, 5000))
	assert.Equal(t, "422 insufficient_funds", drive.Outcome(sender.Send("insufficient_funds", sender.Request(shop.Destination(), 10_001))))
}

func TestAKeyStandsForAMeaningNotASpelling(t *testing.T) {
	bank := setup(t)
	sender, shop := bank.NewCustomer(10_000), bank.NewCustomer(0)
	first := sender.Send("lunch", sender.Request(shop.Destination(), 1000))
	require.Equal(t, "201", drive.Outcome(first))

	typed := shop.AccountNumber[:3] + "-" + shop.AccountNumber[3:6] + " " + shop.AccountNumber[6:]
	again := postRaw(t, sender, `"lunch"`, fmt.Sprintf("\uFEFF{ \"currency\": \"KRW\",\r\n\"amount\": 1000, \"memo\": \"\", "+
		`"destination": {"account_number": %q, "bank_code": "097"}, "source_account_id": %q }`, typed, sender.AccountID))

	assert.Equal(t, first.JSON201, again.JSON201)
	assert.True(t, replayed(again))
	withMemo := sender.Request(shop.Destination(), 1000)
	withMemo.Memo = "lunch"
	assert.Equal(t, "409 idempotency_key_reused", drive.Outcome(sender.Send("lunch", withMemo)))
	assert.EqualValues(t, 9000, sender.Account().LedgerBalance)

	// Callers do not share keys.
	theirs := shop.Send("lunch", shop.Request(sender.Destination(), 300))
	assert.Equal(t, "201", drive.Outcome(theirs))
	assert.False(t, replayed(theirs))
}

func TestARefusedRequestDoesNotUseItsKey(t *testing.T) {
	bank := setup(t)
	sender, shop := bank.NewCustomer(10_000), bank.NewCustomer(0)
	key := strings.Repeat("k", 255)

	assert.Equal(t, "400 invalid_request amount", drive.Outcome(sender.Send(key, sender.Request(shop.Destination(), 0))))
	assert.Equal(t, "401 invalid_token", drive.Outcome(sender.WithToken("nonsense").Send(key, sender.Request(shop.Destination(), 1))))
	assert.Equal(t, "404 not_found", drive.Outcome(sender.Send(key, shop.Request(sender.Destination(), 2))))

	used := sender.Send(key, sender.Request(shop.Destination(), 3))
	assert.Equal(t, "201", drive.Outcome(used))
	assert.False(t, replayed(used))
}

func TestAReplayNeedsOnlyAToken(t *testing.T) {
	bank := setup(t)
	sender, shop := bank.NewCustomer(10_000), bank.NewCustomer(0)
	first := sender.Send("rent", sender.Request(shop.Destination(), 10_000))
	require.Equal(t, "200", drive.Result(bank.Ops(drive.Maker).CloseAccountWithResponse(t.Context(), sender.AccountID)))

	again := sender.WithToken(signIn(t, sender)).Send("rent", sender.Request(shop.Destination(), 10_000))

	assert.Equal(t, "201", drive.Outcome(again))
	assert.Equal(t, first.JSON201, again.JSON201)
}

func TestTransfersAreListedNewestFirstAndFiltered(t *testing.T) {
	bank := setup(t)
	sender, shop := bank.NewCustomer(10), bank.NewCustomer(0)
	savings := sender.WithNewAccount("KRW", 100)
	for amount := range int64(5) { // the last finds the account empty
		sender.Send(fmt.Sprint("key-", amount+1), sender.Request(shop.Destination(), amount+1))
	}
	savings.Pay(shop, 6)

	amounts := func(params writeclient.ListTransfersParams) (all []int64) {
		for params.Limit = new(2); ; {
			page := drive.Must(sender.Write().ListTransfersWithResponse(t.Context(), &params))(t)
			require.Equal(t, "200", drive.Outcome(page))
			assert.LessOrEqual(t, len(page.JSON200.Items), 2)
			for _, item := range page.JSON200.Items {
				all = append(all, item.Amount)
			}
			if params.Cursor = page.JSON200.NextCursor; params.Cursor == nil {
				return all
			}
		}
	}
	status := func(name writeclient.ListTransfersParamsStatus) writeclient.ListTransfersParams {
		return writeclient.ListTransfersParams{Status: &name}
	}
	assert.Equal(t, []int64{6, 5, 4, 3, 2, 1}, amounts(writeclient.ListTransfersParams{}))
	assert.Equal(t, []int64{6, 4, 3, 2, 1}, amounts(status("POSTED")))
	assert.Equal(t, []int64{5}, amounts(status("FAILED")))
	assert.Empty(t, amounts(status("open")))
	assert.Equal(t, []int64{6}, amounts(writeclient.ListTransfersParams{AccountID: &savings.AccountID}))
	assert.Equal(t, []int64{3}, amounts(writeclient.ListTransfersParams{IdempotencyKey: new("key-3")}))
	assert.Empty(t, amounts(writeclient.ListTransfersParams{IdempotencyKey: new("never used")}))
}

func TestACustomerSeesNothingOfAnother(t *testing.T) {
	bank := setup(t)
	owner, shop, stranger := bank.NewCustomer(10_000), bank.NewCustomer(0), bank.NewCustomer(0)
	transfer := drive.TransferIn(owner.Send("secret", owner.Request(shop.Destination(), 1000)))
	owner.Balance(transfer.SourceVersion) // so that Redis has it
	ctx := t.Context()

	// Someone else's reads exactly like one that does not exist.
	for _, account := range []string{owner.AccountID, "acc_00000000000000000000000000", "acc_x"} {
		assert.Equal(t, "404 not_found", drive.Result(stranger.Read().GetBalanceWithResponse(ctx, account, nil)))
		assert.Equal(t, "404 not_found", drive.Result(stranger.Read().GetBalanceWithResponse(ctx, account, &readclient.GetBalanceParams{MinVersion: new(int64(999))})))
		assert.Equal(t, "404 not_found", drive.Result(stranger.Read().ListTransactionsWithResponse(ctx, account, nil)))
		theft := owner.Request(stranger.Destination(), 1)
		theft.SourceAccountID = account
		assert.Equal(t, "404 not_found", drive.Outcome(stranger.Send(rand.Text(), theft)))
	}
	assert.Equal(t, "404 not_found", drive.Result(stranger.Write().GetTransferWithResponse(ctx, transfer.TransferID, nil)))
	received := drive.Must(shop.Write().GetTransferWithResponse(ctx, transfer.TransferID, nil))(t)
	require.NotNil(t, received.JSON200)
	for _, private := range []string{owner.AccountID, owner.AccountNumber, "secret"} {
		assert.NotContains(t, string(received.Body), private, "the recipient may open it, and learns no more than their history says")
	}
	for _, other := range []*drive.Customer{stranger, shop} {
		for _, filter := range []*writeclient.ListTransfersParams{nil, {AccountID: &owner.AccountID}, {IdempotencyKey: new("secret")}} {
			assert.Empty(t, drive.Must(other.Write().ListTransfersWithResponse(ctx, filter))(t).JSON200.Items)
		}
	}
	accounts := drive.Must(stranger.Read().ListAccountsWithResponse(ctx, nil))(t).JSON200.Items
	require.Len(t, accounts, 1)
	assert.Equal(t, stranger.AccountID, accounts[0].AccountID)
	assert.EqualValues(t, 9000, owner.Account().LedgerBalance)
}

func TestAPollWaitsForNoLockAndEndsWithItsSession(t *testing.T) {
	bank := setup(t)
	payer, shop, ctx := bank.NewCustomer(100), bank.NewCustomer(0), t.Context()
	paid := payer.Pay(shop, 1).TransferID
	polls := func(c *drive.Customer) []string {
		return []string{drive.Result(c.Write().GetTransferWithResponse(ctx, paid, nil)), drive.Result(c.Write().ListTransfersWithResponse(ctx, nil))}
	}
	locks := drive.Must(bank.Ledger().Begin(ctx))(t)
	drive.Must(locks.Exec(ctx, `SELECT FROM customers c JOIN accounts a ON a.owner_id = c.id WHERE a.number IN ($1, $2) FOR UPDATE`, payer.AccountNumber, shop.AccountNumber))(t)

	assert.Equal(t, []string{"200", "200", "200", "200"}, append(polls(payer), polls(shop)...))

	require.NoError(t, locks.Rollback(ctx))
	require.Equal(t, "204", drive.Result(payer.Write().DeleteSessionWithResponse(ctx)))
	assert.Equal(t, []string{"401 session_revoked", "401 session_revoked"}, polls(payer))
}
