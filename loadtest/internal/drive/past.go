package drive

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"sync"
	"time"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client"
	"github.com/wonjang/wonjang/contracts/client/ledgerclient"
	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/readclient"
)

// Each line of a journal is held to the OpenAPI document too.
func init() {
	openapi3filter.RegisterBodyDecoder("application/x-ndjson", func(body io.Reader, _ http.Header, _ *openapi3.SchemaRef, _ openapi3filter.EncodingFn) (any, error) {
		lines := []any{}
		for decoder := json.NewDecoder(body); decoder.More(); {
			var line any
			if err := decoder.Decode(&line); err != nil {
				return nil, err
			}
			lines = append(lines, line)
		}
		return lines, nil
	})
}

// Change returns what a leg adds to its account's balance.
func Change(direction ledgerclient.Direction, amount int64) int64 {
	if direction == ledgerclient.DirectionDebit {
		return -amount
	}
	return amount
}

// Accept returns a request editor that asks for a media type.
func Accept(mediaType string) func(context.Context, *http.Request) error {
	return func(_ context.Context, request *http.Request) error {
		request.Header.Set("Accept", mediaType)
		return nil
	}
}

// Auditor returns the ledger API as an operator, who may read it in every mode.
func (b Bank) Auditor() *ledgerclient.ClientWithResponses {
	return b.LedgerWith(b.Operators[Maker].Token)
}

// answered repeats a call for as long as it gets 503, and requires 200.
func answered[R Reply](b Bank, call func() (R, error)) (reply R) {
	b.t.Helper()
	Eventually(b.t, func(c *assert.CollectT) {
		var err error
		reply, err = call()
		require.NoError(c, err)
		assert.NotEqual(c, http.StatusServiceUnavailable, reply.StatusCode(), "%s", reply.GetBody())
	})
	require.Equal(b.t, http.StatusOK, reply.StatusCode(), "%s", reply.GetBody())
	return reply
}

// BalanceAt returns what both services say that the customer had at a time.
func (c Customer) BalanceAt(at time.Time) int64 {
	t := c.bank.t
	t.Helper()
	own := answered(c.bank, func() (*readclient.GetBalanceReply, error) {
		return c.Read().GetBalanceWithResponse(t.Context(), c.AccountID, &readclient.GetBalanceParams{At: &at})
	}).JSON200
	books := answered(c.bank, func() (*ledgerclient.GetBalanceReply, error) {
		return c.bank.Auditor().GetBalanceWithResponse(t.Context(), c.AccountID, &ledgerclient.GetBalanceParams{At: &at})
	}).JSON200
	assert.Equal(t, own.LedgerBalance, books.LedgerBalance)
	assert.Equal(t, []time.Time{at.UTC().Truncate(time.Microsecond), own.AsOf}, []time.Time{own.AsOf, books.AsOf})
	return own.LedgerBalance
}

// Journal returns the entries after one time, and at or before another.
func (b Bank) Journal(from, to time.Time) (lines []ledgerclient.JournalLine) {
	b.t.Helper()
	reply := answered(b, func() (*ledgerclient.GetJournalReply, error) {
		return b.Auditor().GetJournalWithResponse(b.t.Context(), &ledgerclient.GetJournalParams{From: &from, To: &to})
	})
	for text := range bytes.Lines(reply.Body) {
		var line ledgerclient.JournalLine
		require.NoError(b.t, json.Unmarshal(text, &line))
		lines = append(lines, line)
	}
	for i, line := range lines {
		require.Equal(b.t, []any{int64(i + 1), i == len(lines)-1}, []any{line.Line, line.Last})
	}
	return lines
}

// Feed returns all that follows a cursor, or all there is after a nil one, and the cursor at its end.
func (b Bank) Feed(cursor *string, limit int) (all []ledgerclient.FeedTransaction, next *string) {
	b.t.Helper()
	for more := true; more; {
		page := answered(b, func() (*ledgerclient.GetFeedReply, error) {
			return b.Auditor().GetFeedWithResponse(b.t.Context(), &ledgerclient.GetFeedParams{Cursor: cursor, Limit: &limit})
		}).JSON200
		all, cursor, more = append(all, page.Items...), &page.NextCursor, page.HasMore
	}
	return all, cursor
}

// CheckPast fails the test unless, at instants from all through the ledger's past, the trial balance
// balances and agrees with the tables, and the journal leads from each of those trial balances to the next.
func (b Bank) CheckPast() {
	b.t.Helper()
	instants := Column[time.Time](b, `SELECT max(effective_at) FROM (
		SELECT effective_at, ntile(4) OVER (ORDER BY effective_at) AS part FROM ledger_transactions WHERE effective_at < now()) x GROUP BY part ORDER BY 1`)
	require.NotEmpty(b.t, instants)
	from, running := time.Unix(0, 0), map[string]int64{}
	for _, at := range instants {
		for _, line := range b.Journal(from, at) {
			running[line.Currency+" "+cmp.Or(line.AccountCode, "customers")] += Change(line.Direction, line.Amount)
		}
		trial := answered(b, func() (*opsclient.GetTrialBalanceReply, error) {
			return b.Ops(Support).GetTrialBalanceWithResponse(b.t.Context(), client.At(at))
		}).JSON200
		shown := map[string]int64{}
		for _, c := range trial.Currencies {
			for _, line := range c.Lines {
				shown[c.Currency+" "+cmp.Or(line.Code, "customers")] = line.Credit - line.Debit
			}
		}
		stored := Column[map[string]int64](b, `SELECT json_object_agg(line, total) FROM (
			SELECT x.currency || ' ' || CASE WHEN owner_id IS NULL THEN regexp_replace(number, '^chart-|-...$', '', 'g') ELSE 'customers' END AS line,
			       sum(CASE direction WHEN 'credit' THEN amount ELSE -amount END) AS total
			FROM ledger_entries JOIN ledger_transactions x ON x.id = transaction_id JOIN accounts a ON a.id = account_id WHERE effective_at <= $1 GROUP BY 1) s`, at)[0]
		for _, sums := range []map[string]int64{running, shown, stored} {
			maps.DeleteFunc(sums, func(_ string, sum int64) bool { return sum == 0 })
		}
		assert.True(b.t, trial.Balanced, at)
		assert.Equal(b.t, stored, shown, "the trial balance at %s", at)
		assert.Equal(b.t, stored, running, "the journal up to %s", at)
		from = at
	}
}

// PayAndHoldOpen starts a payment, and stops its commit once that has its time and has written its
// entries. The payer's instance commits nothing else until release, which returns when the payment is posted.
func (c Customer) PayAndHoldOpen(to *Customer, amount int64) (release func()) {
	t, db, key := c.bank.t, c.bank.Ledger(), rand.Text()
	t.Helper()
	Must(db.Exec(t.Context(), `
		CREATE FUNCTION hold_open() RETURNS trigger LANGUAGE plpgsql SET lock_timeout = 0 AS 'BEGIN PERFORM pg_advisory_xact_lock(16); RETURN NULL; END';
		CREATE TRIGGER hold_open AFTER INSERT ON transfers FOR EACH ROW WHEN (new.idempotency_key = '`+key+`') EXECUTE FUNCTION hold_open();
		SELECT pg_advisory_lock(16)`))(t)
	var paying sync.WaitGroup
	paying.Go(func() { _, _ = c.TrySend(key, c.Request(to.Destination(), amount)) }) // it may give up before the commit ends
	await := func(query string) {
		Eventually(t, func(c *assert.CollectT) {
			var holds bool
			require.NoError(c, db.QueryRow(t.Context(), query).Scan(&holds))
			assert.True(c, holds, query)
		})
	}
	await(`SELECT EXISTS (SELECT FROM pg_locks WHERE locktype = 'advisory' AND objid = 16 AND NOT granted)`)
	return func() {
		Must(db.Exec(t.Context(), `SELECT pg_advisory_unlock(16)`))(t)
		paying.Wait()
		await(`SELECT EXISTS (SELECT FROM transfers WHERE idempotency_key = '` + key + `' AND status = 'POSTED')`)
		Must(db.Exec(t.Context(), `DROP FUNCTION hold_open CASCADE`))(t)
	}
}
