package office_test

import (
	"bytes"
	"compress/gzip"
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client"
	"github.com/wonjang/wonjang/contracts/client/ledgerclient"
	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/readclient"
	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

const archived = "410 archived"

// archive is a bank whose first period has one of everything.
type archive struct {
	scene
	books            *ledgerclient.ClientWithResponses
	ann, bob, leaver *drive.Customer
	credit           sandboxclient.NetworkCredit

	began, between                           time.Time // before ann's first entry, and after her second
	old, claimed, held, abroad, voucher, day string
	batch, order, reversedLater, feedCursor  string
	askedAbout                               string
}

const leaversWords = "words of a leaver"

func TestAPeriodLeavesTheDatabaseAndComesBack(t *testing.T) {
	t.Parallel()
	testbed.AwaitNewDay(2 * time.Minute)
	a := &archive{scene: scene{drive.On(t, testbed.NewBank(t, func(file *sandbox.NetworkFile) { file.Routes["primary"].Statements.Grace = time.Second })), t}}
	a.fillFirstPeriod()
	assert.Contains(t, a.OnPeriod("archive", 0), "period 0 has not ended")

	// The job ends a period that is old enough.
	drive.Must(a.Ledger().Exec(t.Context(), `UPDATE periods SET opened_at = now() - interval '31 days'; UPDATE jobs SET due_at = now() WHERE name = 'periods'`))(t)
	drive.Eventually(t, func(c *assert.CollectT) { assert.Equal(c, "1 open, 0 ended", a.periods()) })
	require.Equal(t, "200", a.approve(a.reversal(a.reversedLater)))
	a.ann.Pay(a.bob, 5)
	assert.Contains(t, a.OnPeriod("detach", 0), "has no archive")
	a.Archive(0)

	a.detachIsRefusedUntilNothingNeedsThePeriod()
	before := a.rowsOfFirstPeriod()
	a.detachWhileARequestComesAndGoes()
	assert.Equal(t, "1 open, 0 detached", a.periods())
	assert.Equal(t, []int{0}, drive.Column[int](a.Bank, `SELECT count(*) FROM ledger_entries WHERE period = 0`))
	a.isSound()
	a.keysAreStillTaken()
	a.customersAreToldOfTheArchive()
	a.staffAreToldOfTheArchive()
	a.theConsoleShowsWhatIsAttached()
	a.statementsAreNotMisjudged()

	assert.Contains(t, a.OnPeriod("attach", 0, "--archives-dir", a.file(0, "")), "has a folder for each period")
	a.damagedFilesAreRefused("attach")
	a.erase(a.leaver)
	a.Attach(0)
	assert.Equal(t, before, a.rowsOfFirstPeriod())
	assert.Empty(t, a.tablesWith(leaversWords), "an erasure reaches what was detached at the time")
	assert.Equal(t, a.old, drive.TransferIn(a.ann.Send("old", a.ann.Request(a.bob.Destination(), 100))).TransferID)
	a.becomes(a.held, "FAILED") // which it became after the files were written
	assert.Equal(t, "200", drive.Result(a.ann.Read().GetStatementWithResponse(t.Context(), a.ann.AccountID, nil)))
	require.Equal(t, "200", a.approve(a.reversal(a.old)))
	a.isSound()
	a.CheckPast()
	a.CheckBooks()

	a.EndPeriod()
	a.Archive(1)
	assert.Contains(t, a.OnPeriod("detach", 1, "--older-than=0s"), "period 0 is still attached")
	said, err := a.Command(t.Context(), sandbox.WriteProgram, "check-archive", "--public-key", filepath.Join(a.Dir, "keys", "seal-public.pem"),
		a.file(0, ""), a.file(1, "")).CombinedOutput()
	require.NoError(t, err, "%s", said)
	assert.Contains(t, string(said), "and cuts: 2.", "the cut between the periods is in both folders")
	assert.Equal(t, []string{"period.end", "period.archive", "period.detach", "period.attach", "period.end", "period.archive"},
		drive.Column[string](a.Bank, `SELECT action FROM audit_events WHERE object_type = 'period' ORDER BY written_by`))
}

func (a *archive) fillFirstPeriod() {
	t, ctx := a.t, a.t.Context()
	a.began = time.Now()
	a.ann, a.bob, a.leaver, a.books = a.NewCustomer(10_000), a.NewCustomer(0), a.NewCustomer(10), a.Bookkeeper()
	a.old = drive.TransferIn(a.ann.Send("old", a.ann.Request(a.bob.Destination(), 100))).TransferID
	a.between = time.Now()
	_, cursor := a.Feed(nil, 100)
	a.feedCursor = *cursor
	a.sendWithMemo(a.leaver, strings.ReplaceAll(leaversWords, " ", "-"), a.bob.Destination(), 10, leaversWords)
	a.order = a.ann.PlaceOrder(a.ann.Order(a.bob.Destination(), 3, 2*time.Second, ""))
	a.claimed, a.reversedLater = a.ann.Pay(a.bob, 20).TransferID, a.ann.Pay(a.bob, 30).TransferID
	require.Equal(t, "201", drive.Result(a.ann.Write().OpenClaimWithResponse(ctx, a.claimed, writeclient.NewClaim{Reason: "A slip"})))
	a.askedAbout = a.NewCustomer(9).Pay(a.NewCustomer(0), 9).TransferID
	later := a.ann.Request(a.bob.Destination(), 40)
	later.ExecuteAt = new(time.Now().Add(time.Hour))
	a.held = drive.TransferIn(a.ann.Send(rand.Text(), later)).TransferID
	a.abroad = a.sendAbroad(a.ann, "088", "9999")
	a.credit = sandboxclient.NetworkCredit{AccountNumber: a.bob.AccountNumber, Amount: 50, Reference: "salary", BankCode: "088"}
	a.TakeCredit(a.credit)
	a.voucher = drive.Post(t, a.books, drive.Posting("A gift", drive.Debit(a.ann.AccountID, 6), drive.Credit(a.bob.AccountID, 6))).TransactionID
	a.batch = a.ann.StartBatch(drive.Line(a.bob.Destination(), 7))
	a.AwaitBatch(a.batch, "done 1/0/0")
	a.ann.AwaitOrder(a.order, "finished: POSTED")
	a.becomes(a.abroad, "POSTED")
	require.Equal(t, "201", drive.Outcome(a.upload(a.line(a.abroad, -300, time.Now()))))
}

func (a *archive) periods() string {
	var shown []string
	for _, p := range drive.Must(a.Ops(drive.Support).ListPeriodsWithResponse(a.t.Context()))(a.t).JSON200.Items {
		assert.Positive(a.t, p.Bytes)
		shown = append(shown, fmt.Sprint(p.Number, " ", p.State))
	}
	return strings.Join(shown, ", ")
}

// rowsOfFirstPeriod leaves out only what an erasure changes.
func (a *archive) rowsOfFirstPeriod() []string {
	return drive.Column[string](a.Bank, `
		SELECT e::text FROM ledger_entries e WHERE period = 0 UNION ALL SELECT x::text FROM ledger_transactions x WHERE period = 0
		UNION ALL SELECT r::text FROM audit_events r WHERE period = 0
		UNION ALL SELECT (to_jsonb(t) - CASE WHEN amount = 10 THEN '{memo, request_hash, idempotency_key}' ELSE '{}'::text[] END)::text FROM transfers t WHERE period = 0
		ORDER BY 1`)
}

func (a *archive) isSound() {
	a.t.Helper()
	said, err := a.Command(a.t.Context(), sandbox.WriteProgram, "verify").CombinedOutput()
	require.NoError(a.t, err, "%s", said)
}

func (a *archive) file(period int, name string) string {
	return filepath.Join(a.ArchivesDir(), fmt.Sprintf("period-%05d", period), name)
}

func (a *archive) detachIsRefusedUntilNothingNeedsThePeriod() {
	t, ctx := a.t, a.t.Context()
	assert.Contains(t, a.OnPeriod("archive", 0), "an archive is never overwritten")
	assert.Contains(t, a.OnPeriod("detach", 0), "lower --older-than")
	assert.Contains(t, a.OnPeriod("detach", 0, "--owner-database-url", a.Postgres.URL("write_service", "wonjang")), "does not own")
	refusal := a.OnPeriod("detach", 0, "--older-than=0s")
	for _, reason := range []string{"open transfers, such as " + a.held, "claims about its transfers", "days that are not settled"} {
		assert.Contains(t, refusal, reason)
	}
	require.Equal(t, "200", drive.Result(a.ann.Write().CancelTransferWithResponse(ctx, a.held, nil)))
	require.Equal(t, "200", a.approve(a.reversal(a.claimed)))
	drive.Must(a.Ops(drive.Maker).RunJobWithResponse(ctx, "end_stale_work"))(t)
	a.day = a.SettleToday()
	drive.Eventually(t, func(c *assert.CollectT) {
		assert.Equal(c, []string{"obsolete"}, drive.Column[string](a.Bank, `SELECT status FROM claims`))
	})
	a.damagedFilesAreRefused("detach", "--older-than=0s")
}

// detachWhileARequestComesAndGoes holds up the last commit of a detach, as a pg_dump does, by which time it has chosen what stays.
func (a *archive) detachWhileARequestComesAndGoes() {
	t, ctx := a.t, a.t.Context()
	dump := drive.Must(drive.Must(pgx.Connect(ctx, a.OwnerURL()))(t).Begin(ctx))(t)
	defer dump.Conn().Close(ctx)
	drive.Must(dump.Exec(ctx, `LOCK TABLE transfers IN ACCESS SHARE MODE`))(t)
	said := make(chan string, 1)
	go func() { said <- a.OnPeriod("detach", 0, "--older-than=0s") }()
	drive.Eventually(t, func(c *assert.CollectT) {
		assert.NotEmpty(c, drive.Column[bool](a.Bank, `SELECT true FROM pg_locks WHERE relation = 'transfers'::regclass AND mode = 'AccessExclusiveLock'`))
	})

	require.Equal(t, "200", a.withdraw(a.reversal(a.askedAbout)))
	require.NoError(t, dump.Rollback(ctx))

	require.Contains(t, <-said, "is detached.")
	assert.Equal(t, []int{1}, drive.Column[int](a.Bank, `SELECT count(*) FROM transfers t JOIN approvals r ON r.transfer_id = t.id WHERE r.status = 'withdrawn'`))
}

func (a *archive) damagedFilesAreRefused(command string, flags ...string) {
	t := a.t
	read := func(name string) []byte { return drive.Must(os.ReadFile(a.file(0, name)))(t) }
	for name, damage := range map[string]struct {
		to        []byte
		complaint string
	}{
		"transfers.tsv.gz":      {read("ledger_entries.tsv.gz"), "transfers.tsv.gz: its rows are not those that the manifest names"},
		"ledger_entries.tsv.gz": {read("ledger_entries.tsv.gz")[:100], "ledger_entries.tsv.gz: it is cut short"},
		"sealed.jsonl.gz":       {halfASignature(t, read("sealed.jsonl.gz")), "sealed.jsonl.gz: it is cut short"},
		"manifest.jsonl":        {[]byte(strings.Replace(string(read("manifest.jsonl")), `"rows":`, `"rows":1`, 1)), "manifest.jsonl has been changed"},
	} {
		whole := read(name)
		require.NoError(t, os.WriteFile(a.file(0, name), damage.to, 0o600))
		assert.Contains(t, a.OnPeriod(command, 0, flags...), damage.complaint)
		require.NoError(t, os.WriteFile(a.file(0, name), whole, 0o600))
	}
}

// halfASignature returns a gzipped archive that breaks off in its second line.
func halfASignature(t *testing.T, zipped []byte) []byte {
	text := drive.Must(io.ReadAll(drive.Must(gzip.NewReader(bytes.NewReader(zipped)))(t)))(t)
	var half bytes.Buffer
	out := gzip.NewWriter(&half)
	drive.Must(out.Write(text[:bytes.IndexByte(text, '\n')+30]))(t)
	require.NoError(t, out.Flush())
	return half.Bytes()
}

func (a *archive) keysAreStillTaken() {
	t, before := a.t, balances(a.ann, a.bob)
	again := a.ann.Send("old", a.ann.Request(a.bob.Destination(), 100))
	assert.Equal(t, "409 transfer_archived", drive.Outcome(again))
	assert.Contains(t, string(again.Body), a.old)
	assert.Equal(t, "409 idempotency_key_reused", drive.Outcome(a.ann.Send("old", a.ann.Request(a.bob.Destination(), 101))))
	assert.Equal(t, archived, drive.Result(a.ann.Write().ListTransfersWithResponse(t.Context(), &writeclient.ListTransfersParams{IdempotencyKey: new("old")})))
	assert.Contains(t, fmt.Sprint(drive.Must(a.SendCredit(t.Context(), a.credit))(t)), "AM05", "a credit that comes again is a duplicate")
	assert.Equal(t, before, balances(a.ann, a.bob))
}

func (a *archive) customersAreToldOfTheArchive() {
	t, ctx, write, read, account := a.t, a.t.Context(), a.ann.Write(), a.ann.Read(), a.ann.AccountID
	now := time.Now()
	for name, filter := range map[string]readclient.ListTransactionsParams{"history": {}, "a search": {MinAmount: new(int64(1))}} {
		first := drive.Must(read.ListTransactionsWithResponse(ctx, account, &filter))(t).JSON200
		require.Len(t, first.Items, 3, name)
		assert.Equal(t, a.reversedLater, first.Items[2].TransferID, "an entry keeps its transfer, though that is of an earlier period")
		require.NotNil(t, first.NextCursor, name)
		assert.Equal(t, archived, drive.Result(read.ListTransactionsWithResponse(ctx, account, &readclient.ListTransactionsParams{Cursor: first.NextCursor})), name)
	}
	sent := drive.Must(write.ListTransfersWithResponse(ctx, nil))(t).JSON200
	require.Len(t, sent.Items, 1)
	require.NotNil(t, sent.NextCursor)

	for name, outcome := range map[string]string{
		"older transfers":     drive.Result(write.ListTransfersWithResponse(ctx, &writeclient.ListTransfersParams{Cursor: sent.NextCursor})),
		"a transfer":          drive.Result(write.GetTransferWithResponse(ctx, a.old, nil)),
		"a claim on it":       drive.Result(write.OpenClaimWithResponse(ctx, a.old, writeclient.NewClaim{Reason: "A slip"})),
		"its receipt":         drive.Result(read.GetReceiptWithResponse(ctx, a.old, nil)),
		"a kept one's":        drive.Result(read.GetReceiptWithResponse(ctx, a.reversedLater, nil)),
		"a batch's lines":     drive.Result(write.ListBatchItemsWithResponse(ctx, a.batch, nil)),
		"an order's runs":     drive.Result(write.ListStandingOrderRunsWithResponse(ctx, a.order, nil)),
		"old history":         drive.Result(read.ListTransactionsWithResponse(ctx, account, &readclient.ListTransactionsParams{To: &a.between})),
		"a quiet one's":       drive.Result(a.leaver.Read().ListTransactionsWithResponse(ctx, a.leaver.AccountID, nil)),
		"a whole statement":   drive.Result(read.GetStatementWithResponse(ctx, account, nil)),
		"an old statement":    drive.Result(read.GetStatementWithResponse(ctx, account, &readclient.GetStatementParams{From: &a.between})),
		"a balance from then": drive.Result(read.GetBalanceWithResponse(ctx, account, &readclient.GetBalanceParams{At: &a.between})),
	} {
		assert.Equal(t, archived, outcome, name)
	}

	since := drive.Column[time.Time](a.Bank, `SELECT archived_until() + interval '1 microsecond'`)[0]
	assert.Contains(t, string(drive.Must(read.GetStatementWithResponse(ctx, account, nil))(t).Body), since.Add(-time.Microsecond).UTC().Format(time.RFC3339Nano))
	statement := drive.Must(read.GetStatementWithResponse(ctx, account, &readclient.GetStatementParams{From: &since}))(t).JSON200
	assert.Equal(t, []int64{9534, 9579, 3}, []int64{statement.OpeningBalance, statement.ClosingBalance, int64(len(statement.Items))})
	assert.Equal(t, []int64{9534, 9579, 0}, []int64{a.ann.BalanceAt(since), a.ann.BalanceAt(now), a.leaver.BalanceAt(now)})
	assert.Len(t, drive.Must(write.ListClaimsWithResponse(ctx, nil))(t).JSON200.Items, 1)
	assert.Equal(t, "200", drive.Result(write.GetTransferWithResponse(ctx, a.reversedLater, nil)))
	assert.Equal(t, "404 not_found", drive.Result(write.GetTransferWithResponse(ctx, "trf_"+strings.Repeat("0", 25)+"4", nil)))
	newcomer := a.NewCustomer(1)
	assert.Nil(t, drive.Must(newcomer.Write().ListTransfersWithResponse(ctx, nil))(t).JSON200.NextCursor)
	assert.Nil(t, drive.Must(newcomer.Read().ListTransactionsWithResponse(ctx, newcomer.AccountID, nil))(t).JSON200.NextCursor)
}

func (a *archive) staffAreToldOfTheArchive() {
	t, ctx, ops := a.t, a.t.Context(), a.Ops(drive.Maker)
	lastPage := func(wanted opsclient.SearchTransfersParams) string {
		first := drive.Must(ops.SearchTransfersWithResponse(ctx, &wanted))(t).JSON200
		require.NotNil(t, first.NextCursor)
		return drive.Result(ops.SearchTransfersWithResponse(ctx, &opsclient.SearchTransfersParams{Cursor: first.NextCursor}))
	}
	parts := drive.Must(ops.ListBalancePartsWithResponse(ctx, "KRW", "funding", nil))(t).JSON200
	require.NotNil(t, parts.NextCursor)
	for name, outcome := range map[string]string{
		"a transfer":            drive.Result(ops.GetTransferWithResponse(ctx, a.old)),
		"its timeline":          drive.Result(ops.GetTimelineWithResponse(ctx, a.old)),
		"a kept one's":          drive.Result(ops.GetTimelineWithResponse(ctx, a.reversedLater)),
		"its reversal":          drive.Outcome(a.askToReverse(a.old, rand.Text())),
		"a search by id":        drive.Result(ops.SearchTransfersWithResponse(ctx, &opsclient.SearchTransfersParams{Q: &a.old})),
		"a search by key":       drive.Result(ops.SearchTransfersWithResponse(ctx, &opsclient.SearchTransfersParams{Q: new("old")})),
		"a search by account":   lastPage(opsclient.SearchTransfersParams{Q: &a.ann.AccountID}),
		"all transfers":         lastPage(opsclient.SearchTransfersParams{}),
		"a settlement's parts":  drive.Result(ops.ListSettlementPartsWithResponse(ctx, a.day, nil)),
		"a balance's parts":     drive.Result(ops.ListBalancePartsWithResponse(ctx, "KRW", "funding", &opsclient.ListBalancePartsParams{Cursor: parts.NextCursor})),
		"an old trial balance":  drive.Result(ops.GetTrialBalanceWithResponse(ctx, client.At(a.between))),
		"a transaction":         drive.Result(a.books.GetTransactionWithResponse(ctx, a.voucher)),
		"that one's reversal":   drive.Outcome(drive.Reverse(t, a.books, a.voucher, rand.Text())),
		"a list of them":        drive.Result(a.books.ListTransactionsWithResponse(ctx, nil)),
		"the journal":           drive.Result(a.books.GetJournalWithResponse(ctx, &ledgerclient.GetJournalParams{From: &a.began})),
		"the feed":              drive.Result(a.books.GetFeedWithResponse(ctx, nil)),
		"the feed from earlier": drive.Result(a.books.GetFeedWithResponse(ctx, &ledgerclient.GetFeedParams{Cursor: &a.feedCursor})),
	} {
		assert.Equal(t, archived, outcome, name)
	}

	fed := drive.Must(a.books.GetFeedWithResponse(ctx, &ledgerclient.GetFeedParams{SkipArchived: new(true), Limit: new(1)}))(t).JSON200
	rest, _ := a.Feed(&fed.NextCursor, 100)
	assert.Equal(t, drive.Column[int](a.Bank, `SELECT count(*) FROM ledger_transactions`)[0], len(fed.Items)+len(rest))
	assert.Len(t, a.Journal(drive.Column[time.Time](a.Bank, `SELECT archived_until()`)[0], time.Now()), drive.Column[int](a.Bank, `SELECT count(*) FROM ledger_entries`)[0])
	assert.True(t, drive.Must(ops.GetTrialBalanceWithResponse(ctx))(t).JSON200.Balanced)
	assert.Equal(t, "200", drive.Result(ops.GetOverviewWithResponse(ctx)))
	assert.NotEmpty(t, drive.Must(ops.GetBatchTimelineWithResponse(ctx, a.batch))(t).JSON200.Items, "what is not a transfer keeps its records")
	assert.Contains(t, drive.Metrics(t, a.Addresses.WriteMetrics), `wonjang_periods{state="detached"} 1`)
}

// An account keeps its page, though some or all of its transfers are archived.
func (a *archive) theConsoleShowsWhatIsAttached() {
	t, site := a.t, "http://"+a.Addresses.Ops+"/console"
	browser := &http.Client{Jar: drive.Must(cookiejar.New(nil))(t)}
	type head struct {
		StatusCode int
		Header     http.Header
	}
	ask := func(method, path string, form url.Values) (head, string) {
		request := drive.Must(http.NewRequestWithContext(t.Context(), method, site+path, strings.NewReader(form.Encode())))(t)
		request.Header = http.Header{"Content-Type": {"application/x-www-form-urlencoded"}, "Accept-Language": {"en"}}
		reply, err := browser.Do(request)
		require.NoError(t, err)
		defer reply.Body.Close()
		return head{reply.StatusCode, reply.Header}, string(drive.Must(io.ReadAll(reply.Body))(t))
	}
	_, signIn := ask(http.MethodGet, "/sign-in", nil)
	csrf := regexp.MustCompile(`name="csrf" value="(\w+)"`).FindStringSubmatch(signIn)
	require.NotNil(t, csrf)
	ask(http.MethodPost, "/sign-in", url.Values{"csrf": {csrf[1]}, "token": {a.Operators[drive.Maker].Token}})

	newest := drive.Must(a.ann.Write().ListTransfersWithResponse(t.Context(), nil))(t).JSON200.Items[0].TransferID
	for path, shown := range map[string][]string{
		"/transfers":                             {newest},
		"/search?q=" + a.ann.AccountNumber:       {`id="account"`, newest},
		"/search?q=" + a.leaver.AccountNumber:    {`id="account"`},
		"/transfers?q=" + a.leaver.AccountNumber: {`id="account"`},
	} {
		reply, page := ask(http.MethodGet, path, nil)
		require.Equal(t, http.StatusOK, reply.StatusCode, path)
		for _, text := range append(shown, "Anything earlier is in the bank") {
			assert.Contains(t, page, text, path)
		}
	}
	reply, sheet := ask(http.MethodGet, "/transfers.csv?q="+a.ann.AccountID, nil)
	assert.Contains(t, reply.Header.Get("Content-Disposition"), "-partial")
	assert.Contains(t, sheet, newest)
	reply, _ = ask(http.MethodGet, "/search?q=old", nil)
	assert.Equal(t, http.StatusGone, reply.StatusCode, "a key that only the archive has")
}

func (a *archive) line(transfer string, amount int, at time.Time) string {
	return fmt.Sprintf("%s,pay_%s_1,%d\n", at.Format(time.RFC3339), strings.TrimPrefix(transfer, "trf_"), amount)
}

func (a *archive) upload(line string) *opsclient.UploadStatementReply {
	return drive.Must(a.Ops(drive.Maker).UploadStatementWithBodyWithResponse(a.t.Context(), &opsclient.UploadStatementParams{Route: "primary"},
		"text/csv", strings.NewReader("date,reference,amount\n"+line)))(a.t)
}

// The old debit and a late return add up to nothing, which must not pass for agreement.
func (a *archive) statementsAreNotMisjudged() {
	assert.Equal(a.t, archived, drive.Outcome(a.upload(a.line(a.abroad, -300, a.began.Add(-time.Minute)))))
	returned := a.upload(a.line(a.abroad, 300, time.Now()))
	require.Equal(a.t, "201", drive.Outcome(returned), "%s", returned.Body)
	drive.Eventually(a.t, func(c *assert.CollectT) {
		assert.Equal(c, []int{300}, drive.Column[int](a.Bank, `SELECT theirs - ours FROM breaks WHERE status = 'open'`))
	})
}

func (a *archive) erase(leaver *drive.Customer) {
	ops, ctx := a.Ops(drive.Maker), a.t.Context()
	require.Equal(a.t, "200", drive.Result(ops.CloseCustomerWithResponse(ctx, leaver.CustomerID)))
	asked := drive.Must(ops.RequestErasureWithResponse(ctx, leaver.CustomerID, opsclient.RequestErasureJSONRequestBody{Reason: new("They asked")}))(a.t)
	require.Equal(a.t, "200", a.approve(asked.JSON202.ApprovalID))
	drive.Eventually(a.t, func(c *assert.CollectT) {
		assert.Empty(c, drive.Column[bool](a.Bank, `SELECT true FROM pending_erasures`))
	})
}
