package api_test

import (
	"crypto/rand"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/ledgerclient"
	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
)

type (
	ledgerAPI = *ledgerclient.ClientWithResponses
	newLeg    = ledgerclient.NewLeg
)

var debit, credit = drive.Debit, drive.Credit

func ledgerBalances(customers ...*drive.Customer) (balances []int64) {
	for _, c := range customers {
		balances = append(balances, c.Account().LedgerBalance)
	}
	return balances
}

// atBothWriters returns the ledger API at each of two instances, with one token.
func atBothWriters(t *testing.T, bank drive.Bank) [2]ledgerAPI {
	t.Helper()
	token := drive.Must(bank.NewBackEnd("ledger:read", "ledger:post", "ledger:debit_customers").SignIn(t.Context()))(t).AccessToken
	first, second := bank.LedgerWith(token), bank.LedgerWith(token)
	second.ClientInterface.(*ledgerclient.Client).Server = secondOps(t, bank)
	return [2]ledgerAPI{first, second}
}

func TestEachCustomerSeesOnlyTheirOwnLegs(t *testing.T) {
	bank := setup(t)
	api, buyer, seller := bank.Bookkeeper(), bank.NewCustomer(1000), bank.NewCustomer(0)
	fees := drive.NewChartAccount(t, api, "income", "KRW")
	// The seller's debit is listed before the credit that pays for it.
	request := drive.Posting("Order 7", drive.Described(debit(seller.AccountID, 30), "Commission"), debit(buyer.AccountID, 300),
		drive.Described(credit(seller.AccountID, 300), "Sale <b>"), credit(fees, 30))
	request.Metadata = map[string]string{"margin": "confidential"}

	began := time.Now().Add(-clock.Tolerance)
	posted := drive.Post(t, api, request)

	assert.Equal(t, posted, *drive.Must(api.GetTransactionWithResponse(t.Context(), posted.TransactionID))(t).JSON200)
	assert.Equal(t, "Commission", posted.Legs[0].Description)
	for c, want := range map[*drive.Customer][]string{buyer: {"debit 300 700 Order 7"}, seller: {"debit 30 270 Commission", "credit 300 300 Sale <b>"}} {
		read := drive.Must(c.Read().ListTransactionsWithResponse(t.Context(), c.AccountID, nil))(t)
		var lines, told []string
		for _, e := range read.JSON200.Items[:len(want)] {
			lines = append(lines, fmt.Sprint(e.Direction, " ", e.Amount, " ", e.BalanceAfter, " ", e.Description))
			assert.Equal(t, "posting "+posted.TransactionID, e.Kind+" "+e.TransactionID)
			assert.Zero(t, e.Counterparty)
			drive.Eventually(t, func(c2 *assert.CollectT) { assert.Len(c2, bank.Inbox.Read(c.CustomerID, e.TransferID).Items, 1) })
			n := bank.Inbox.Read(c.CustomerID, e.TransferID).Items[0]
			assert.Equal(t, "ledger "+posted.TransactionID, n.Data.Rail+" "+n.Data.TransactionID)
			way := map[string]string{"transfer.sent": "debit", "transfer.received": "credit"}[n.Type]
			told = append(told, fmt.Sprint(way, " ", n.Data.Amount, " ", e.BalanceAfter, " ", n.Data.Description))
		}
		assert.Equal(t, want, lines)
		assert.Equal(t, want, told)
		assert.NotRegexp(t, "confidential|"+fees, string(read.Body))
		drive.Eventually(t, func(c2 *assert.CollectT) {
			served := c.Balance(0)
			assert.EqualValues(c2, "projection", served.Source)
			assert.Equal(c2, read.JSON200.Items[0].BalanceAfter, served.LedgerBalance)
		})
	}
	assert.Zero(t, buyer.UsedToday(), "it is not the customer's own transfer")

	// A leg whose event was lost has no notification, and the check for those finds it.
	leg := drive.Must(buyer.Read().ListTransactionsWithResponse(t.Context(), buyer.AccountID, nil))(t).JSON200.Items[0].TransferID
	drive.Eventually(t, func(c *assert.CollectT) {
		told := drive.Must(bank.Ops(drive.Maker).ListNotificationsWithResponse(t.Context(), &opsclient.ListNotificationsParams{TransferID: &leg}))(t)
		assert.Contains(c, string(told.Body), "delivered")
	})
	drive.Eventually(t, func(c *assert.CollectT) {
		drive.Column[bool](bank, `WITH forgotten AS (DELETE FROM notified_periods)
			DELETE FROM notification_bundles WHERE position(uuid_send($1) IN members) > 0 RETURNING true`, drive.Must(id.Parse[id.Transfer](leg))(t))
		missing := drive.Must(bank.Ops(drive.Maker).FindMissingNotificationsWithResponse(t.Context(),
			&opsclient.FindMissingNotificationsParams{From: &began, To: new(posted.PostedAt.Add(clock.Tolerance))}))(t)
		assert.Contains(c, string(missing.Body), leg)
	})

	code := drive.Must(api.GetChartAccountWithResponse(t.Context(), fees))(t).JSON200.Code
	parts := call(t, "GET", bank.Addresses.Ops+"/ops/v1/trial-balance/KRW/"+code+"/parts", bank.Operators[drive.Support].Token, "")
	assert.Contains(t, string(parts.body), posted.TransactionID)

	masked := drive.Must(bank.LedgerWith(bank.Operators[drive.Support].Token).GetTransactionWithResponse(t.Context(), posted.TransactionID))(t)
	assert.NotRegexp(t, "Order|Commission|margin|confidential", string(masked.Body))
	actor := "service:" + posted.PostedBy
	assert.Equal(t, []string{actor + " transaction.post requested", actor + " transaction.post allowed"}, drive.Column[string](bank,
		`SELECT concat_ws(' ', actor_type, action, decision) FROM audit_events WHERE object_id = $1 ORDER BY id`, uuidOf(t, posted.TransactionID)))
	assert.Contains(t, drive.Metrics(t, bank.Addresses.WriteMetrics), `wonjang_service_transactions_total{kind="posting",outcome="posted",service="`+posted.PostedBy+`"} 1`)
	bank.CheckBooks()
}

func uuidOf(t *testing.T, transaction string) [16]byte {
	return drive.Must(id.Parse[id.Transaction](transaction))(t)
}

func TestOneBadLegPostsNone(t *testing.T) {
	bank := setup(t)
	api, payer, payee := bank.Bookkeeper(), bank.NewCustomer(1000), bank.NewCustomer(0)
	frozen, closed, dollars := bank.NewCustomer(10), bank.NewCustomer(0), payee.WithNewAccount("USD", 0)
	require.Equal(t, "200", drive.Result(bank.Ops(drive.Maker).FreezeAccountWithResponse(t.Context(), frozen.AccountID)))
	require.Equal(t, "200", drive.Result(bank.Ops(drive.Maker).CloseAccountWithResponse(t.Context(), closed.AccountID)))
	held := payer.Request(payee.Destination(), 400)
	held.ExecuteAt = new(time.Now().Add(time.Hour))
	require.Equal(t, "202", drive.Outcome(payer.Send("held", held)))
	own, other := drive.NewChartAccount(t, api, "expense", "KRW"), drive.NewChartAccount(t, api, "income", "KRW")
	const most = int64(money.MaxAmount)
	// try adds legs to a sound pair, and returns the outcome.
	try := func(legs ...newLeg) string {
		return drive.Outcome(drive.TryPost(t, api, rand.Text(), drive.Posting("Split", append([]newLeg{debit(payer.AccountID, 100), credit(payee.AccountID, 100)}, legs...)...)))
	}

	assert.Equal(t, "422 insufficient_funds legs.3.amount", try(credit(own, 501), debit(payer.AccountID, 501)), "held money cannot be taken")
	assert.Equal(t, "422 account_inactive legs.3.account_id", try(debit(own, 1), credit(frozen.AccountID, 1)))
	assert.Equal(t, "422 account_inactive legs.2.account_id", try(debit(frozen.AccountID, 1), credit(own, 1)))
	assert.Equal(t, "422 account_inactive legs.3.account_id", try(debit(own, 1), credit(closed.AccountID, 1)))
	assert.Equal(t, "422 currency_mismatch legs.3.account_id", try(debit(own, 1), credit(dollars.AccountID, 1)))
	assert.Equal(t, "422 recipient_not_found legs.3.account_id", try(debit(own, 1), credit(id.New[id.Account]().String(), 1)))
	assert.Equal(t, "422 balance_overflow legs.1.amount", try(debit(own, most), credit(payee.AccountID, most)))
	assert.Equal(t, "422 balance_overflow legs.2.amount", try(debit(own, most), debit(own, 1), credit(other, most), credit(payee.AccountID, 1)))
	for _, account := range drive.Column[id.Account](bank, `SELECT id FROM accounts WHERE number ~ '^(clearing|settlement|receivable|suspense)-KRW'`) {
		assert.Equal(t, "422 account_controlled legs.2.account_id", try(debit(account.String(), 1), credit(own, 1)))
	}
	assert.Equal(t, "422 same_account", drive.Outcome(drive.TryPost(t, api, "same", drive.Posting("Round", debit(own, 1), credit(own, 1)))))
	assert.Equal(t, []int64{1000, 0}, ledgerBalances(payer, payee))

	var more []newLeg
	for range 49 {
		more = append(more, debit(payer.AccountID, 10), credit(payee.AccountID, 10))
	}
	assert.Equal(t, "201", try(more...), "a hundred legs")
	assert.Equal(t, []int64{410, 590}, ledgerBalances(payer, payee))
}

func TestAMalformedTransactionIsRefusedByNameAndKeepsNoKey(t *testing.T) {
	bank := setup(t)
	token := drive.Must(bank.NewBackEnd("ledger:post").SignIn(t.Context()))(t).AccessToken
	own, payee := drive.NewChartAccount(t, bank.LedgerWith(token), "expense", "KRW"), bank.NewCustomer(0)
	pair := fmt.Sprintf(`{"account_id": %q, "direction": "debit", "amount": 5}, {"account_id": %q, "direction": "credit", "amount": 5, "description": "Mine"}`, own, payee.AccountID)
	sound := `{"currency": "KRW", "description": "Bonus", "legs": [` + pair + `], "metadata": {"order": "7"}}`
	var many, longest []string
	for i := range 20 {
		many = append(many, fmt.Sprintf(`"key%d": ""`, i))
		longest = append(longest, fmt.Sprintf(`"%s%02d": "%s"`, strings.Repeat("𠀀", 38), i, unlike(500)))
	}
	post := func(body string, keys ...string) string {
		return drive.Outcome(call(t, "POST", bank.Addresses.Ops+"/ledger/v1/transactions", token, body, keys...))
	}

	for _, fault := range []struct{ field, from, to string }{
		{"currency", "KRW", "won"},
		{"description", "Bonus", " "},
		{"description", "Bonus", strings.Repeat("가", 141)},
		{"legs", `"amount": 5}`, `"amount": 6}`},
		{"legs", pair, ""},
		{"legs", pair, strings.Repeat(pair+",", 50) + pair},
		{"legs.0.account_id", own, "4100"},
		{"legs.0.direction", "debit", "out"},
		{"legs.0.amount", `"amount": 5}`, `"amount": 0}`},
		{"legs.0.amount", `"amount": 5}`, `"amount": 5.5}`},
		{"legs.0.amount", `"amount": 5}`, `"amount": 9007199254740992}`},
		{"legs.1.description", "Mine", `two\nlines`},
		{"legs.1.memo", `"description": "Mine"`, `"memo": "Mine"`},
		{"metadata", `"order": "7"`, `"order": "7", ` + strings.Join(many, ",")},
		{"metadata", `"order"`, `"or[der]"`},
		{"metadata", "order", strings.Repeat("k", 41)},
		{"metadata.order", `"7"`, "7"},
		{"metadata.order", `"7"`, `"` + strings.Repeat("v", 501) + `"`},
	} {
		assert.Equal(t, "400 invalid_request "+fault.field, post(strings.Replace(sound, fault.from, fault.to, 1), "key"), fault.to)
	}
	assert.Equal(t, "400 invalid_request Idempotency-Key", post(sound))
	assert.Equal(t, "201", post(sound, "key"))
	assert.Equal(t, "201", post(strings.Replace(sound, `"order": "7"`, strings.Join(longest, ","), 1), "longest"), "the most that an index has to hold")
	assert.Equal(t, []int64{10}, ledgerBalances(payee))
}

// unlike returns characters of four bytes each that do not compress.
func unlike(count int) string {
	random := make([]byte, 2*count)
	rand.Read(random)
	var text strings.Builder
	for i := range count {
		text.WriteRune(0x20000 + rune(random[2*i]&0x7f)<<8 + rune(random[2*i+1]))
	}
	return text.String()
}

func TestABackEndsKeyHasOneAnswerForEver(t *testing.T) {
	bank := setup(t)
	apis, payer, payee := atBothWriters(t, bank), bank.NewCustomer(1000), bank.NewCustomer(0)
	pay := func(amount int64) ledgerclient.NewTransaction {
		return drive.Posting("Rent", debit(payer.AccountID, amount), credit(payee.AccountID, amount))
	}
	race := func(key string, request func(i int) ledgerclient.NewTransaction) []*ledgerclient.PostTransactionReply {
		return drive.Race(t, 16, func(i int) (*ledgerclient.PostTransactionReply, error) {
			return apis[i%2].PostTransactionWithResponse(t.Context(), &ledgerclient.PostTransactionParams{IdempotencyKey: key}, request(i))
		})
	}

	replies, firsts := race("rent", func(int) ledgerclient.NewTransaction { return pay(100) }), 0
	require.Equal(t, map[string]int{"201": 16}, drive.Tally(replies))
	for _, reply := range replies {
		assert.Equal(t, replies[0].JSON201, reply.JSON201)
		if reply.HTTPResponse.Header.Get("Idempotent-Replayed") == "" {
			firsts++
		}
	}
	assert.Equal(t, 1, firsts)
	for _, change := range []func(*ledgerclient.NewTransaction){
		func(r *ledgerclient.NewTransaction) { *r = pay(101) },
		func(r *ledgerclient.NewTransaction) { r.Description = "Rent!" },
		func(r *ledgerclient.NewTransaction) { r.Legs[0].Description = "Rent" },
		func(r *ledgerclient.NewTransaction) { r.Metadata = map[string]string{"flat": "3"} },
	} {
		changed := pay(100)
		change(&changed)
		assert.Equal(t, "409 idempotency_key_reused", drive.Outcome(drive.TryPost(t, apis[0], "rent", changed)))
	}
	assert.Equal(t, "409 idempotency_key_reused", drive.Outcome(drive.Reverse(t, apis[0], replies[0].JSON201.TransactionID, "rent")))

	// These two have no account in common, so only the back end's own lock keeps them apart.
	strangers := []*drive.Customer{bank.NewCustomer(1), bank.NewCustomer(0), bank.NewCustomer(1), bank.NewCustomer(0)}
	assert.Equal(t, map[string]int{"201": 8, "409 idempotency_key_reused": 8}, drive.Tally(race("clash", func(i int) ledgerclient.NewTransaction {
		return drive.Posting("Either", debit(strangers[i%2*2].AccountID, 1), credit(strangers[i%2*2+1].AccountID, 1))
	})))

	declined := drive.TryPost(t, apis[0], "too much", pay(5000))
	require.NoError(t, bank.Fund(t.Context(), payer.AccountID, 5000))
	again := drive.TryPost(t, apis[1], "too much", pay(5000))
	assert.Equal(t, "422 insufficient_funds legs.0.amount", drive.Outcome(again), "although there is enough by now")
	assert.Equal(t, declined.ApplicationProblemJSONDefault.Detail, again.ApplicationProblemJSONDefault.Detail)
	assert.Equal(t, "true", again.HTTPResponse.Header.Get("Idempotent-Replayed"))

	assert.Equal(t, "201", drive.Outcome(drive.TryPost(t, bank.Bookkeeper(), "rent", pay(7))), "another back end has keys of its own")
	assert.Equal(t, []int64{5893, 107}, ledgerBalances(payer, payee))
}

func TestATransactionNeedsTheScopesOfItsLegs(t *testing.T) {
	bank := setup(t)
	backEnd, customer := bank.NewBackEnd("ledger:post", "ledger:debit_customers"), bank.NewCustomer(0)
	whole := bank.LedgerAs(backEnd)
	backEnd.Scopes = []string{"ledger:post"}
	narrow, own := bank.LedgerAs(backEnd), drive.NewChartAccount(t, whole, "expense", "KRW")
	fee := drive.Posting("Fee", debit(customer.AccountID, 1), credit(own, 1))

	bonus := drive.Post(t, narrow, drive.Posting("Bonus", debit(own, 10), credit(customer.AccountID, 10)))
	assert.Equal(t, "403 forbidden legs.0.account_id", drive.Outcome(drive.TryPost(t, narrow, "fee", fee)))
	assert.Equal(t, "403 forbidden", drive.Outcome(drive.Reverse(t, narrow, bonus.TransactionID, "undo")))
	assert.Equal(t, "403 forbidden", drive.Outcome(drive.TryPost(t, bank.LedgerWith(bank.Operators[drive.Maker].Token), "fee", fee)))
	charged := drive.TryPost(t, whole, "fee", fee)
	require.Equal(t, "201", drive.Outcome(charged), "the refusal left the key free")
	assert.Equal(t, "201", drive.Outcome(drive.Reverse(t, narrow, charged.JSON201.TransactionID, "refund")), "a refund only credits the customer")

	// Whatever is in flight when the back end is revoked, none of it is posted afterwards.
	var afterwards int64
	drive.Race(t, 9, func(i int) (any, error) {
		if i > 0 {
			return whole.PostTransactionWithResponse(t.Context(), &ledgerclient.PostTransactionParams{IdempotencyKey: rand.Text()}, fee)
		}
		revoked, err := bank.Ops(drive.Maker).RevokeServiceWithResponse(t.Context(), backEnd.ClientID)
		afterwards = customer.Account().LedgerBalance
		return revoked, err
	})
	assert.Equal(t, "401 invalid_token", drive.Outcome(drive.TryPost(t, whole, "late", fee)))
	assert.Equal(t, []int64{afterwards}, ledgerBalances(customer))
}

func TestATransactionIsReversedOnce(t *testing.T) {
	bank := setup(t)
	apis, buyer, seller := atBothWriters(t, bank), bank.NewCustomer(1000), bank.NewCustomer(0)
	api, request := apis[0], drive.Posting("Order", debit(buyer.AccountID, 300), drive.Described(credit(seller.AccountID, 300), "Sale"))
	request.Metadata = map[string]string{"order": "8"}
	original := drive.Post(t, api, request).TransactionID
	seller.Pay(buyer, 1)

	assert.Equal(t, "422 insufficient_funds", drive.Outcome(drive.Reverse(t, api, original, "early")))
	buyer.Pay(seller, 1)
	replies := drive.Race(t, 16, func(i int) (*ledgerclient.ReverseTransactionReply, error) {
		return apis[i%2].ReverseTransactionWithResponse(t.Context(), original,
			&ledgerclient.ReverseTransactionParams{IdempotencyKey: fmt.Sprint(i / 2)}, ledgerclient.Reversal{Description: "Refund"})
	})
	require.Equal(t, map[string]int{"201": 2, "409 already_reversed": 14}, drive.Tally(replies), "each key was sent twice")
	assert.Equal(t, []int64{1000, 0}, ledgerBalances(buyer, seller))

	read := func(transaction string) ledgerclient.Transaction {
		return *drive.Must(api.GetTransactionWithResponse(t.Context(), transaction))(t).JSON200
	}
	reversal := read(read(original).ReversedBy)
	assert.Equal(t, []string{"reversal", original, "8"}, []string{reversal.Kind, reversal.Reverses, reversal.Metadata["order"]})
	history := drive.Must(seller.Read().ListTransactionsWithResponse(t.Context(), seller.AccountID, nil))(t).JSON200.Items
	assert.Equal(t, "reversal Refund", history[0].Kind+" "+history[0].Description)

	ofTransfer := read(history[1].TransactionID)
	assert.Equal(t, history[1].TransferID, ofTransfer.TransferID)
	assert.Equal(t, []ledgerclient.Leg{{AccountID: buyer.AccountID, Direction: "debit", Amount: 1}, {AccountID: seller.AccountID, Direction: "credit", Amount: 1}}, ofTransfer.Legs)
	for transaction, want := range map[string]string{
		reversal.TransactionID: "409 not_reversible", ofTransfer.TransactionID: "409 not_reversible", id.New[id.Transaction]().String(): "404 not_found",
	} {
		assert.Equal(t, want, drive.Outcome(drive.Reverse(t, api, transaction, rand.Text())))
	}
	assert.Equal(t, "404 not_found", drive.Result(bank.Ops(drive.Maker).RequestReversalWithResponse(t.Context(), history[0].TransferID,
		&opsclient.RequestReversalParams{IdempotencyKey: rand.Text()}, opsclient.Reversal{Reason: "A leg is no transfer"})))
}

func TestTransactionsAreFoundByAccountTimeAndMetadata(t *testing.T) {
	bank := setup(t)
	api, run := bank.Bookkeeper(), rand.Text()
	source := drive.NewChartAccount(t, api, "expense", "KRW")
	payees := [2]string{drive.NewChartAccount(t, api, "income", "KRW"), bank.NewCustomer(1).AccountID}
	var times []time.Time
	for i := range 12 {
		request := drive.Posting(fmt.Sprint(i), debit(source, 2), credit(payees[i%2], 1), credit(payees[i%2], 1))
		request.Metadata = map[string]string{"run": run, "상점 & co": fmt.Sprint(run, "=", i%3)}
		times = append(times, drive.Post(t, api, request).PostedAt)
	}
	// found follows pages of two, and gives only the cursor after the first.
	found := func(params ledgerclient.ListTransactionsParams) string {
		var descriptions []string
		for params.Limit = new(2); ; {
			page := drive.Must(api.ListTransactionsWithResponse(t.Context(), &params))(t)
			require.NotNil(t, page.JSON200, "%s", page.Body)
			for _, each := range page.JSON200.Items {
				if each.Metadata["run"] == run { // other tests post too
					descriptions = append(descriptions, each.Description)
				}
			}
			if params = (ledgerclient.ListTransactionsParams{Cursor: page.JSON200.NextCursor, Limit: params.Limit}); params.Cursor == nil {
				return strings.Join(descriptions, " ")
			}
		}
	}
	ofShop := &map[string]string{"상점 & co": run + "=0"}

	assert.Equal(t, "11 9 7 5 3 1", found(ledgerclient.ListTransactionsParams{AccountID: &payees[1]}))
	assert.Equal(t, "9 6 3 0", found(ledgerclient.ListTransactionsParams{Metadata: ofShop}))
	assert.Equal(t, "9 6 3 0", found(ledgerclient.ListTransactionsParams{Metadata: &map[string]string{"run": run, "상점 & co": run + "=0"}}))
	assert.Equal(t, "6 0", found(ledgerclient.ListTransactionsParams{AccountID: &payees[0], Metadata: ofShop}))
	assert.Equal(t, "6 5 4 3", found(ledgerclient.ListTransactionsParams{From: &times[3], To: &times[7]}))
	assert.Equal(t, "6", found(ledgerclient.ListTransactionsParams{From: new(times[3].Add(time.Nanosecond)), To: &times[9], Metadata: ofShop}))
	assert.Empty(t, found(ledgerclient.ListTransactionsParams{AccountID: &source, Metadata: &map[string]string{"run": run[1:]}}))
	support := bank.LedgerWith(bank.Operators[drive.Support].Token)
	assert.Equal(t, "403 forbidden", drive.Result(support.ListTransactionsWithResponse(t.Context(), &ledgerclient.ListTransactionsParams{Metadata: ofShop})))
	assert.Equal(t, "400 invalid_request account_id", drive.Result(api.ListTransactionsWithResponse(t.Context(), &ledgerclient.ListTransactionsParams{AccountID: new("4100")})))
}
