package api_test

import (
	"bytes"
	"crypto/rand"
	"encoding/csv"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client"
	"github.com/wonjang/wonjang/contracts/client/ledgerclient"
	"github.com/wonjang/wonjang/contracts/client/readclient"
	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

// These hold up the shared bank's commits and its journals, so they run before the parallel tests, and alone.
func TestThePast(t *testing.T) {
	testbed.Slow(t)
	for _, scene := range []struct {
		name string
		play func(*testing.T, drive.Bank)
	}{
		{"a balance counts its own instant and no later one", aBalanceCountsItsOwnInstant},
		{"a commit that is still open is neither missed nor skipped", anOpenCommitIsNotMissed},
		{"a back end's words are in the journal and the feed", wordsAreInTheJournalAndTheFeed},
		{"what cannot be answered is refused by name", thePastRefusesByName},
		{"the journal leads from one trial balance to the next", func(_ *testing.T, bank drive.Bank) { bank.CheckPast() }},
		{"the manual's examples work", func(t *testing.T, bank drive.Bank) {
			_, output := runLedgerExamples(t, bank, "Past balances", "Recipes")
			assert.Regexp(t, `^-\d+\ntrue\ntrue\n$`, output)
		}},
		{"slow readers hold nothing and a cut shows", slowReadersHoldNothing},
	} {
		t.Run(scene.name, func(t *testing.T) { scene.play(t, drive.On(t, testbed.SharedBank(t))) })
	}
}

func trialBalanceAt(t *testing.T, bank drive.Bank, at time.Time) (body string) {
	t.Helper()
	drive.Eventually(t, func(c *assert.CollectT) {
		reply, err := bank.Ops(drive.Support).GetTrialBalanceWithResponse(t.Context(), client.At(at))
		require.NoError(c, err)
		require.Equal(c, "200", drive.Outcome(reply))
		body = string(reply.Body)
	})
	return body
}

func aBalanceCountsItsOwnInstant(t *testing.T, bank drive.Bank) {
	payer, payee := bank.NewCustomer(1000), bank.NewCustomer(0)
	var times []time.Time
	for range 5 {
		times = append(times, payer.Pay(payee, 10).CreatedAt)
	}
	for i, at := range times {
		assert.Equal(t, []int64{int64(10 * i), int64(10*i + 10)}, []int64{payee.BalanceAt(at.Add(-time.Nanosecond)), payee.BalanceAt(at.In(time.FixedZone("", 9*3600)))})
	}
	assert.Zero(t, payer.BalanceAt(time.Unix(0, 0)))
	assert.Len(t, bank.Journal(times[0], times[2]), 4, "its start is left out, and its end is not")
	assert.Empty(t, bank.Journal(times[0], times[0]))

	before := trialBalanceAt(t, bank, times[4])
	payer.Pay(bank.NewCustomer(1).WithNewAccount("KRW", 0), 10)
	drive.NewChartAccount(t, bank.Bookkeeper(), "income", "KRW")
	assert.JSONEq(t, before, trialBalanceAt(t, bank, times[4]), "whatever is opened or posted afterwards")

	present := drive.Must(bank.Auditor().GetBalanceWithResponse(t.Context(), payer.AccountID, nil))(t).JSON200
	assert.Equal(t, []int64{940, 940}, []int64{present.LedgerBalance, *present.AvailableBalance})
}

func anOpenCommitIsNotMissed(t *testing.T, bank drive.Bank) {
	ctx, slow, quick := t.Context(), bank.NewCustomer(1000), bank.NewCustomer(1000).WritingTo(secondWriter(t, bank))
	slowPayee, quickPayee := bank.NewCustomer(0), bank.NewCustomer(0)
	_, start := bank.Feed(nil, 1000)
	earlier := time.Now()
	require.EqualValues(t, 1000, slow.BalanceAt(earlier))

	release := slow.PayAndHoldOpen(slowPayee, 100)
	overtook := quick.Pay(quickPayee, 7)
	at := time.Now()
	var held *ledgerclient.FeedPage
	questions := []func() string{
		func() string {
			return drive.Result(slow.Read().GetBalanceWithResponse(ctx, slow.AccountID, &readclient.GetBalanceParams{At: &at}))
		},
		func() string {
			return drive.Result(bank.Auditor().GetBalanceWithResponse(ctx, slow.AccountID, &ledgerclient.GetBalanceParams{At: &at}))
		},
		func() string {
			return drive.Result(bank.Ops(drive.Support).GetTrialBalanceWithResponse(ctx, client.At(at)))
		},
		func() string {
			return drive.Result(bank.Auditor().GetJournalWithResponse(ctx, &ledgerclient.GetJournalParams{To: &at}))
		},
		func() string {
			reply, err := bank.Auditor().GetFeedWithResponse(ctx, &ledgerclient.GetFeedParams{Cursor: start})
			if err == nil {
				held = reply.JSON200
			}
			return drive.Result(reply, err)
		},
	}
	answers := drive.Race(t, len(questions), func(i int) (string, error) { return questions[i](), nil })
	assert.Equal(t, append(slices.Repeat([]string{"503 not_final"}, 4), "200"), answers)
	assert.EqualValues(t, 1000, slow.BalanceAt(earlier), "an earlier time is still answered")
	release()

	assert.EqualValues(t, 900, slow.BalanceAt(at))
	require.NotNil(t, held)
	assert.Empty(t, held.Items)
	assert.True(t, held.HasMore)
	fed, end := bank.Feed(&held.NextCursor, 1)
	require.Len(t, fed, 2)
	assert.Equal(t, []string{slow.AccountID, overtook.TransferID}, []string{fed[0].Legs[0].AccountID, fed[1].TransferID})
	nothing, same := bank.Feed(end, 1)
	assert.Empty(t, nothing)
	assert.Equal(t, end, same)
}

// split takes a won from one account for each of some legs to another.
func split(from, to string, credits int) (legs []ledgerclient.NewLeg) {
	legs = slices.Repeat([]ledgerclient.NewLeg{{AccountID: to, Direction: ledgerclient.DirectionCredit, Amount: 1}}, credits)
	return append(legs, ledgerclient.NewLeg{AccountID: from, Direction: ledgerclient.DirectionDebit, Amount: int64(credits)})
}

func postFor(t *testing.T, api *ledgerclient.ClientWithResponses, body ledgerclient.NewTransaction) (*ledgerclient.Transaction, error) {
	body.Currency = "KRW"
	reply, err := api.PostTransactionWithResponse(t.Context(), &ledgerclient.PostTransactionParams{IdempotencyKey: rand.Text()}, body)
	if err != nil || reply.JSON201 == nil {
		return nil, fmt.Errorf("post a transaction: %s", drive.Result(reply, err))
	}
	return reply.JSON201, nil
}

func wordsAreInTheJournalAndTheFeed(t *testing.T, bank drive.Bank) {
	api, saver := bank.Bookkeeper(), bank.NewCustomer(0)
	expense := drive.NewChartAccount(t, api, "expense", "KRW")
	_, start := bank.Feed(nil, 1000)
	legs, metadata := split(expense, saver.AccountID, 2), map[string]string{"run": `=1+1,"12월"`}
	legs[1].Description = `이자, "12월"`
	posted := drive.Must(postFor(t, api, ledgerclient.NewTransaction{Description: "=SUM(A1)", Legs: legs, Metadata: metadata}))(t)

	fed, _ := bank.Feed(start, 10)
	require.Len(t, fed, 1)
	code := fed[0].Legs[2].AccountCode
	assert.NotEmpty(t, code)
	assert.Equal(t, ledgerclient.FeedTransaction{
		TransactionID: posted.TransactionID, Kind: "posting", Currency: "KRW", PostedAt: posted.PostedAt, Description: "=SUM(A1)", Metadata: metadata,
		Legs: []ledgerclient.FeedLeg{
			{AccountID: saver.AccountID, Direction: "credit", Amount: 1, SequenceNo: 1, BalanceAfter: 1},
			{AccountID: saver.AccountID, Direction: "credit", Amount: 1, SequenceNo: 2, BalanceAfter: 2, Description: `이자, "12월"`},
			{AccountID: expense, AccountCode: code, Direction: "debit", Amount: 2, SequenceNo: 1, BalanceAfter: -2},
		},
	}, fed[0])

	period := &ledgerclient.GetJournalParams{From: new(posted.PostedAt.Add(-time.Microsecond)), To: &posted.PostedAt}
	lines := bank.Journal(*period.From, *period.To)
	require.Len(t, lines, 3)
	assert.Equal(t, []any{"=SUM(A1)", `이자, "12월"`, metadata}, []any{lines[0].Description, lines[1].Description, lines[2].Metadata})

	file, marked := bytes.CutPrefix(drive.Must(api.GetJournalWithResponse(t.Context(), period, drive.Accept("text/csv")))(t).Body, []byte("\uFEFF"))
	assert.True(t, marked)
	at, asJSON := posted.PostedAt.Format(time.RFC3339Nano), `{"run":"=1+1,\"12월\""}`
	rows := drive.Must(csv.NewReader(bytes.NewReader(file)).ReadAll())(t)
	require.Len(t, rows, 4)
	assert.Equal(t, [][]string{
		strings.Fields("line posted_at transaction_id kind transfer_id reverses account_id account_code direction amount currency sequence_no balance_after description metadata last"),
		{"1", at, posted.TransactionID, "posting", "", "", saver.AccountID, "", "credit", "1", "KRW", "1", "1", "'=SUM(A1)", asJSON, "false"},
		{"2", at, posted.TransactionID, "posting", "", "", saver.AccountID, "", "credit", "1", "KRW", "2", "2", `이자, "12월"`, asJSON, "false"},
	}, rows[:3])
	assert.Equal(t, []string{"-2", "true"}, []string{rows[3][12], rows[3][15]})

	support := bank.LedgerWith(bank.Operators[drive.Support].Token)
	for _, masked := range []drive.Reply{
		drive.Must(support.GetJournalWithResponse(t.Context(), period))(t),
		drive.Must(support.GetFeedWithResponse(t.Context(), &ledgerclient.GetFeedParams{Cursor: start}))(t),
	} {
		assert.Contains(t, string(masked.GetBody()), posted.TransactionID)
		assert.NotRegexp(t, "SUM|12월|run", string(masked.GetBody()))
	}
}

func slowReadersHoldNothing(t *testing.T, bank drive.Bank) {
	ctx, api, from := t.Context(), bank.Bookkeeper(), time.Now()
	expense, income := drive.NewChartAccount(t, api, "expense", "KRW"), drive.NewChartAccount(t, api, "income", "KRW")
	// A megabyte of lines each, so that the first page is more than a socket holds, and then enough for a second page.
	bulky := ledgerclient.NewTransaction{Description: "Bulky", Legs: split(expense, income, 99), Metadata: map[string]string{}}
	for i := range 20 {
		bulky.Metadata[fmt.Sprint("key", i)] = strings.Repeat("x", 500)
	}
	small := ledgerclient.NewTransaction{Description: "Small", Legs: split(expense, income, 1)}
	drive.Race(t, 12, func(int) (*ledgerclient.Transaction, error) { return postFor(t, api, bulky) })
	drive.Race(t, 240, func(int) (*ledgerclient.Transaction, error) { return postFor(t, api, small) })
	to := drive.Must(postFor(t, api, small))(t).PostedAt
	bank.Journal(to, to)

	direct := ledgerclient.Client{Server: "http://" + bank.Addresses.Ops, Client: &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}}
	open := func() *http.Response {
		reply := drive.Must(direct.GetJournal(ctx, &ledgerclient.GetJournalParams{From: &from, To: &to}, client.Bearer(bank.Operators[drive.Maker].Token)))(t)
		t.Cleanup(func() { _ = reply.Body.Close() })
		return reply
	}
	stalled := []*http.Response{open(), open(), open(), open()} //nolint:bodyclose // open closes each when the test ends
	assert.Equal(t, "503 overloaded", drive.Result(api.GetJournalWithResponse(ctx, &ledgerclient.GetJournalParams{From: &to, To: &to})))
	db := bank.Ledger()
	drive.Eventually(t, func(c *assert.CollectT) {
		var busy int
		require.NoError(c, db.QueryRow(ctx, `SELECT count(*) FROM pg_stat_activity WHERE application_name = 'write-service back office' AND state <> 'idle'`).Scan(&busy))
		assert.Zero(c, busy)
	})

	whole := drive.Must(io.ReadAll(stalled[0].Body))(t)
	assert.Equal(t, 12*100+241*2, bytes.Count(whole, []byte("\n")))
	assert.True(t, bytes.Contains(whole[len(whole)-1000:], []byte(`"last":true`)))

	obstacle := drive.Must(db.Begin(ctx))(t)
	drive.Must(obstacle.Exec(ctx, `LOCK voucher_metadata`))(t)
	part, err := io.ReadAll(stalled[1].Body)
	require.NoError(t, obstacle.Rollback(ctx))
	require.ErrorIs(t, err, io.ErrUnexpectedEOF)
	assert.NotEmpty(t, part)
	assert.False(t, bytes.Contains(part, []byte(`"last":true`)))

	require.NoError(t, stalled[2].Body.Close())
	require.NoError(t, stalled[3].Body.Close())
	drive.Eventually(t, func(c *assert.CollectT) {
		assert.Contains(c, drive.Metrics(c, bank.Addresses.WriteMetrics), `wonjang_journals_total{outcome="cut_short"} 3`)
	})
}

func thePastRefusesByName(t *testing.T, bank drive.Bank) {
	owner, stranger, staff := bank.NewCustomer(1), bank.NewCustomer(0), bank.Operators[drive.Maker].Token
	own, books := bank.Addresses.Read+"/v1/accounts/"+owner.AccountID, bank.Addresses.Ops+"/ledger/v1"
	const past, future = "2001-01-01T00:00:00Z", "2999-01-01T00:00:00Z"
	for target, field := range map[string]string{
		books + "/accounts/" + owner.AccountID + "/balance?at=" + future:     "at",
		books + "/accounts/" + owner.AccountID + "/balance?at=2001-01-01":    "at",
		bank.Addresses.Ops + "/ops/v1/trial-balance?at=" + future:            "at",
		bank.Addresses.Ops + "/ops/v1/trial-balance?at=0000-01-01T00:00:00Z": "at",
		books + "/journal?to=" + future:                                      "to",
		books + "/journal?from=" + future:                                    "from",
		books + "/journal?from=2002-01-01T00:00:00Z&to=" + past:              "to",
		books + "/feed?limit=1001":                                           "limit",
		books + "/feed?cursor=nonsense":                                      "cursor",
	} {
		assert.Equal(t, "400 invalid_request "+field, drive.Outcome(call(t, http.MethodGet, target, staff, "")), target)
	}
	assert.Equal(t, "400 invalid_request at", drive.Outcome(call(t, http.MethodGet, own+"/balance?at="+future, owner.Token, "")))
	assert.Equal(t, "400 invalid_request min_version", drive.Outcome(call(t, http.MethodGet, own+"/balance?min_version=1&at="+past, owner.Token, "")))
	assert.Equal(t, "404 not_found", drive.Outcome(call(t, http.MethodGet, own+"/balance?at="+past, stranger.Token, "")))
	assert.Equal(t, "404 not_found", drive.Outcome(call(t, http.MethodGet, books+"/accounts/none/balance?at="+past, staff, "")))
	assert.Equal(t, "400 invalid_request Accept", drive.Result(bank.Auditor().GetJournalWithResponse(t.Context(), nil, drive.Accept("application/pdf"))))
}
