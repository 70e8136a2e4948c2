package office_test

import (
	"crypto/rand"
	"crypto/x509"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client"
	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
	"github.com/wonjang/wonjang/shared/id"
)

// tablesWith returns the tables in which any row, written out as text, has one of some texts.
func (s scene) tablesWith(texts ...string) (found []string) {
	s.t.Helper()
	for _, table := range drive.Column[string](s.Bank, `SELECT relname::text FROM pg_class WHERE relnamespace = 'public'::regnamespace AND relkind IN ('r', 'p') AND NOT relispartition ORDER BY 1`) {
		query := `SELECT EXISTS (SELECT FROM ` + pgx.Identifier{table}.Sanitize() + ` whole, unnest($1::text[]) wanted WHERE strpos(whole::text, wanted) > 0)`
		if drive.Column[bool](s.Bank, query, texts)[0] {
			found = append(found, table)
		}
	}
	return found
}

// allOfRedis returns every field and value that Redis has.
func (s scene) allOfRedis() string {
	s.t.Helper()
	server := redis.NewClient(&redis.Options{Addr: s.Redis.Address})
	defer server.Close()
	var all strings.Builder
	for _, key := range drive.Must(server.Keys(s.t.Context(), "*").Result())(s.t) {
		fmt.Fprint(&all, key, drive.Must(server.HGetAll(s.t.Context(), key).Result())(s.t))
	}
	return all.String()
}

func (s scene) sendWithMemo(from *drive.Customer, key string, to writeclient.Destination, amount int64, memo string) string {
	s.t.Helper()
	request := from.Request(to, amount)
	request.Memo = memo
	reply := from.Send(key, request)
	if sent := drive.TransferIn(reply); sent != nil {
		return sent.TransferID
	}
	require.Equal(s.t, "422 insufficient_funds", drive.Outcome(reply))
	return ""
}

// Every text that has to go has one mark in it, and the whole database is searched for that.
func TestErasureLeavesNoNameMemoOrKey(t *testing.T) {
	testbed.Slow(t)
	s := shared(t)
	mark, ops, ctx := "Q"+rand.Text()[:12], s.Ops(drive.Maker), t.Context()
	name := "지운이" + mark
	leaver, friend := s.NewCustomers(sandboxclient.NewCustomers{Name: &name, Balance: 1000})[0], s.NewCustomer(1000)
	require.Equal(t, "200", drive.Result(ops.AmendCustomerWithResponse(ctx, leaver.CustomerID, opsclient.CustomerChange{ExternalID: mark})))
	require.Equal(t, "201", drive.Result(ops.OpenAccountWithResponse(ctx, leaver.CustomerID, opsclient.NewAccount{}, client.IdempotencyKey("open-"+mark))))
	secondKey, secondPEM := drive.NewKey(t)
	stepUpKey, stepUpPEM := drive.NewKey(t)
	enrolment := opsclient.NewDevice{PublicKeyPem: secondPEM, StepUpPublicKeyPem: stepUpPEM, Label: mark, Reason: mark}
	require.Equal(t, "200", s.approve(drive.Must(ops.EnrolDeviceWithResponse(ctx, leaver.CustomerID, enrolment))(t).JSON202.ApprovalID))

	// What they sent, however it ended, and what a delegate sent for them.
	toFriend := s.sendWithMemo(leaver, "key-"+mark, friend.Destination(), 100, "rent "+mark)
	s.sendWithMemo(leaver, rand.Text(), friend.Destination(), 5000, "too much "+mark)
	abroad := s.sendWithMemo(leaver, rand.Text(), writeclient.Destination{BankCode: "088", AccountNumber: "1101235555"}, 100, "gift "+mark)
	s.becomes(abroad, "POSTED")
	require.Equal(t, "201", s.share(leaver, friend))
	asDelegate := *friend
	asDelegate.AccountID = leaver.AccountID
	delegateKey := rand.Text()
	byDelegate := s.sendWithMemo(&asDelegate, delegateKey, friend.Destination(), 100, "shopping "+mark)
	// What they were paid. Only the memo that names them is not its writer's to keep.
	kept := s.sendWithMemo(friend, rand.Text(), leaver.Destination(), 100, "lunch")
	s.sendWithMemo(friend, rand.Text(), leaver.Destination(), 100, "Happy birthday, "+strings.ToLower(name))
	s.AwaitBatch(friend.StartBatch(writeclient.BatchItem{Destination: leaver.Destination(), Amount: 1, Memo: "wages of " + name}), "done 1/0/0")
	neverStarted := leaver.Batch(writeclient.BatchItem{Destination: friend.Destination(), Amount: 5000, Memo: mark})
	require.Equal(t, "422 insufficient_funds", drive.Outcome(leaver.SendBatch("batch-"+mark, neverStarted, "")))
	credit := sandboxclient.NetworkCredit{AccountNumber: leaver.AccountNumber, Amount: 100, Reference: rand.Text(), SenderName: name, Memo: "salary " + mark}
	s.TakeCredit(credit)
	file := fmt.Sprintf("Date,Reference,Amount,Memo\n%s,%s,100,%s\n", time.Now().UTC().Format(time.RFC3339), credit.Reference, mark)
	require.Equal(t, "201", drive.Result(ops.UploadStatementWithBodyWithResponse(ctx, &opsclient.UploadStatementParams{Route: "primary"}, "text/csv", strings.NewReader(file))))
	// Their pot and their standing order, and someone else's that names them.
	leaver.OpenPot("Holiday " + mark)
	rent, allowance := leaver.Order(friend.Destination(), 1, time.Hour, "FREQ=MONTHLY"), friend.Order(leaver.Destination(), 1, time.Second, "")
	rent.Memo, allowance.Memo = "rent "+mark, "for "+name
	require.Equal(t, "201", drive.Outcome(leaver.SendOrder("order-"+mark, rent, "")))
	friend.AwaitOrder(friend.PlaceOrder(allowance), "finished: POSTED")
	recipientNames := func() []string {
		return drive.Column[string](s.Bank, `SELECT account FROM recipient_names WHERE customer_id = $1`, drive.Must(id.Parse[id.Customer](leaver.CustomerID))(t))
	}
	require.NotEmpty(t, recipientNames())
	// What they and the staff wrote about them.
	claim := drive.Must(leaver.Write().OpenClaimWithResponse(ctx, toFriend, writeclient.NewClaim{Reason: mark}))(t).JSON201.ClaimID
	require.Equal(t, "200", drive.Result(ops.AttachEvidenceWithResponse(ctx, claim, opsclient.Note{Note: mark})))
	require.Equal(t, "200", s.answer(friend, claim, false))
	reversal := drive.Must(ops.RequestReversalWithResponse(ctx, kept, &opsclient.RequestReversalParams{IdempotencyKey: rand.Text()}, opsclient.Reversal{Reason: mark}))(t)
	require.Equal(t, "200", s.approve(reversal.JSON202.ApprovalID))
	leaver.Pay(friend, leaver.Account().AvailableBalance)
	require.Equal(t, "200", s.closeCustomer(leaver))
	s.TakeCredit(sandboxclient.NetworkCredit{AccountNumber: leaver.AccountNumber, Amount: 100, Reference: rand.Text(), SenderName: name, Memo: "too late " + mark})

	secrets := []string{mark, strings.ToLower(mark)}
	for _, key := range []any{leaver.Device().Key.Public(), secondKey.Public(), stepUpKey.Public()} {
		secrets = append(secrets, hex.EncodeToString(drive.Must(x509.MarshalPKIXPublicKey(key))(t)))
	}
	require.Equal(t, []string{"accounts", "approvals", "batch_lines", "batches", "claims", "customers", "device_details", "devices", "request_keys", "standing_orders", "transfers", "uploaded_lines"},
		slices.DeleteFunc(s.tablesWith(secrets...), func(table string) bool { return table == "statement_lines" || table == "outbox" }), "the search finds what is there")
	drive.Eventually(t, func(c *assert.CollectT) { assert.Contains(c, s.allOfRedis(), "Holiday "+mark) })

	erasure := s.askToErase(leaver, "Asked by "+name).JSON202.ApprovalID
	assert.Equal(t, "403 maker_checker_violation", drive.Result(ops.ApproveWithResponse(ctx, erasure)))
	assert.Equal(t, name, s.customer(leaver).Name, "one person erases nothing")
	require.Equal(t, "200", s.approve(erasure))
	drive.Eventually(t, func(c *assert.CollectT) { assert.EqualValues(c, "erased", s.customer(leaver).Status) })

	drive.Eventually(t, func(c *assert.CollectT) { // an account's name is in its events, until those have been delivered
		assert.Empty(c, s.tablesWith(secrets...))
		assert.NotContains(c, s.allOfRedis(), mark)
	})
	assert.Empty(t, recipientNames())
	assert.Empty(t, drive.Column[string](s.Bank, `SELECT access::text FROM approvals WHERE access ->> 'customer_id' = $1 AND access::text LIKE '%key%'`, leaver.CustomerID))
	assert.Contains(t, s.allOfRedis(), leaver.AccountID)
	assert.NotContains(t, string(drive.Must(ops.GetTimelineWithResponse(ctx, toFriend))(t).Body), mark)
	history := string(drive.Must(friend.Read().ListTransactionsWithResponse(ctx, friend.AccountID, nil))(t).Body)
	assert.NotContains(t, history, mark)
	assert.Contains(t, history, "lunch")
	assert.Empty(t, s.customer(leaver).Devices[0].KeySha256)

	// A repeat is still known for one, although the memo that it is compared with has gone.
	assert.Equal(t, "ACSC", drive.Must(s.SendCredit(ctx, credit))(t).Status)
	assert.Equal(t, byDelegate, s.sendWithMemo(&asDelegate, delegateKey, friend.Destination(), 100, "shopping "+mark))
	assert.Empty(t, s.tablesWith(secrets...))

	assert.Equal(t, "200", s.approve(erasure))
	assert.Equal(t, "409 customer_erased", drive.Outcome(s.askToErase(leaver, "Again")))
	assert.Equal(t, "409 customer_erased", drive.Result(ops.ReopenCustomerWithResponse(ctx, leaver.CustomerID)))
	assert.Equal(t, "409 customer_erased", drive.Result(ops.AmendCustomerWithResponse(ctx, leaver.CustomerID, opsclient.CustomerChange{Name: name})))
	assert.Equal(t, "201", drive.Result(ops.CreateCustomerWithResponse(ctx, opsclient.NewCustomer{Name: "Back again", ExternalID: mark})), "the external id is free")
}
