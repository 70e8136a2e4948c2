package verify_test

import (
	"fmt"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
	"github.com/wonjang/wonjang/shared/id"
)

// leg is a credit, or a debit if its change is negative.
type leg struct {
	account string
	change  int64
}

// post stores a transfer from Ann to Bob whose transaction has any legs. The database's triggers are on.
func (s scene) post(legs []leg) (transfer id.Transfer) {
	s.t.Helper()
	transfer = id.New[id.Transfer]()
	accounts, changes := make([]id.Account, len(legs)), make([]int64, len(legs))
	for i, l := range legs {
		accounts[i], changes[i] = drive.Must(id.Parse[id.Account](l.account))(s.t), l.change
	}
	drive.Must(s.db.Exec(s.t.Context(), withUUIDs(`
		WITH transfer AS (
			INSERT INTO transfers (id, caller_id, transaction_id, source_account_id, destination_account_id, amount, source_version, created_at,
				idempotency_key, request_hash, destination_bank_code, destination_account_number, currency, memo, rail, status)
			SELECT $1, $1, $1, source_account_id, destination_account_id, 100, 1, now(),
				'', '', destination_bank_code, destination_account_number, currency, '', rail, status FROM transfers WHERE id = $first
		), transaction AS (
			INSERT INTO ledger_transactions (id, transfer_id, effective_at, kind, currency) VALUES ($1, $1, now(), 'payment', 'KRW')
		), legs AS (
			SELECT a.id, change, last_sequence_no + row_number() OVER earlier AS sequence_no, ledger_balance + sum(change) OVER earlier AS balance
			FROM unnest($2::uuid[], $3::bigint[]) WITH ORDINALITY l (account_id, change, place) JOIN accounts a ON a.id = account_id
			WINDOW earlier AS (PARTITION BY a.id ORDER BY place)
		), entries AS (
			INSERT INTO ledger_entries (account_id, transaction_id, sequence_no, amount, balance_after, posted_at, direction)
			SELECT id, $1, sequence_no, abs(change), balance, now(), CASE WHEN change < 0 THEN 'debit' ELSE 'credit' END FROM legs
		)
		UPDATE accounts a SET last_sequence_no = l.sequence_no, ledger_balance = l.balance
		FROM (SELECT DISTINCT ON (id) * FROM legs ORDER BY id, sequence_no DESC) l WHERE a.id = l.id`), transfer, accounts, changes))(s.t)
	return transfer
}

// postManyLegs adds transactions of 3, 5 and 100 legs. Each has an account in more than one leg,
// and two have an account that is neither the source nor the destination.
func (s scene) postManyLegs() map[id.Transfer][]leg {
	s.t.Helper()
	third := id.New[id.Account]()
	drive.Must(s.db.Exec(s.t.Context(), withUUIDs(`INSERT INTO accounts (id, owner_id, number) SELECT $1, owner_id, '777' FROM accounts WHERE id = $bob`), third))(s.t)
	ann, bob, cho := past.names["ann"], past.names["bob"], third.String()
	hundred := []leg{{ann, -99}}
	for i := range 99 {
		hundred = append(hundred, leg{[]string{ann, bob, cho}[i%3], 1})
	}
	posted := map[id.Transfer][]leg{}
	for _, legs := range [][]leg{{{ann, -100}, {ann, -5}, {bob, 105}}, {{ann, -100}, {bob, 100}, {bob, -30}, {cho, 20}, {ann, 10}}, hundred} {
		posted[s.post(legs)] = legs
	}
	return posted
}

func TestTransactionsOfManyLegs(t *testing.T) {
	s := copied(t)
	posted := s.postManyLegs()
	served, _ := s.served()
	served.request() // which leaves an audit record for seal to wait for
	s.seal()

	// No kind of transfer has such legs, and that must be the only thing that is wrong with them.
	printed := s.finds()
	assert.Contains(t, printed, "findings: 3,")
	for transfer := range posted {
		assert.Regexp(t, withIDs(`(?m)^postings: `+transfer.String()+`: its payment txn_\w+ moves \d+ KRW from $ann.*, and should move 100 KRW from $ann to $bob$`), printed)
	}
	balance := drive.Must(served.Ops(drive.Support).GetTrialBalanceWithResponse(t.Context()))(t)
	assert.True(t, balance.JSON200.Balanced)

	for transfer, legs := range posted {
		served.showsWhole(transfer.String(), legs)
	}
	served.listsOnce(posted)
	s.archivesEveryLeg(posted)
	s.findsAChangeToEachLeg(posted)
}

func (s scene) showsWhole(transfer string, legs []leg) {
	s.t.Helper()
	var shown []leg
	var debited int64
	for _, e := range drive.Must(s.Ops(drive.Support).GetTransferWithResponse(s.t.Context(), transfer))(s.t).JSON200.Entries {
		assert.NotEmpty(s.t, e.Account.AccountNumber)
		if e.Direction == opsclient.DirectionDebit {
			debited, e.Amount = debited+e.Amount, -e.Amount
		}
		shown = append(shown, leg{e.Account.AccountID, e.Amount})
	}
	assert.ElementsMatch(s.t, legs, shown)
	assert.Equal(s.t, len(legs), s.consolePage("/console/transfers/"+transfer).Find("#entries tbody tr").Length())

	var amounts []any
	for _, item := range drive.Must(s.Ops(drive.Support).GetTimelineWithResponse(s.t.Context(), transfer))(s.t).JSON200.Items {
		if item.Kind == "posting" {
			amounts = append(amounts, item.AdditionalProperties["amount"])
		}
	}
	assert.Equal(s.t, []any{float64(debited)}, amounts)
}

// consolePage signs in to the console, and reads a page.
func (s scene) consolePage(path string) *goquery.Document {
	s.t.Helper()
	browser, site := &http.Client{Jar: drive.Must(cookiejar.New(nil))(s.t)}, "http://"+s.Addresses.Ops
	read := func(method, path string, form url.Values) *goquery.Document {
		request := drive.Must(http.NewRequestWithContext(s.t.Context(), method, site+path, strings.NewReader(form.Encode())))(s.t)
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		reply, err := browser.Do(request)
		require.NoError(s.t, err)
		defer reply.Body.Close()
		return drive.Must(goquery.NewDocumentFromReader(reply.Body))(s.t)
	}
	form := url.Values{"token": {s.Operators[drive.Support].Token}}
	for _, hidden := range read(http.MethodGet, "/", nil).Find(`form[action$="/sign-in"] input[type=hidden]`).EachIter() {
		form.Set(hidden.AttrOr("name", ""), hidden.AttrOr("value", ""))
	}
	read(http.MethodPost, "/console/sign-in", form)
	return read(http.MethodGet, path, nil)
}

// listsOnce searches by account a transfer at a time, so that pages end among one transaction's entries.
func (s scene) listsOnce(posted map[id.Transfer][]leg) {
	s.t.Helper()
	for _, account := range []string{past.names["ann"], past.names["bob"]} {
		times := map[string]int{}
		for search := (opsclient.SearchTransfersParams{Q: &account, Limit: new(opsclient.Limit(1))}); ; {
			page := drive.Must(s.Ops(drive.Support).SearchTransfersWithResponse(s.t.Context(), &search))(s.t).JSON200
			for _, found := range page.Items {
				times[found.TransferID]++
			}
			if search.Cursor = page.NextCursor; page.NextCursor == nil {
				break
			}
		}
		for transfer := range posted {
			assert.Equal(s.t, 1, times[transfer.String()], "%s in %s", transfer, account)
		}
	}
}

func (s scene) archivesEveryLeg(posted map[id.Transfer][]leg) {
	s.t.Helper()
	const key = "seal-public.pem"
	whole, changed := s.exported("whole.jsonl"), filepath.Join(s.t.TempDir(), "changed.jsonl")
	assert.Contains(s.t, s.check(key, whole), "OK: ")
	lines := strings.SplitAfter(string(drive.Must(os.ReadFile(whole))(s.t)), "\n")
	for transfer, legs := range posted {
		archived := 0
		for i, line := range lines {
			if !strings.Contains(line, `"transaction_id":"`+id.Transaction(transfer).String()) {
				continue
			}
			if archived++; isSampled(archived, len(legs)) {
				text := slices.Concat(lines[:i], []string{strings.Replace(line, `"amount":`, `"amount":1`, 1)}, lines[i+1:])
				require.NoError(s.t, os.WriteFile(changed, []byte(strings.Join(text, "")), 0o600))
				assert.Contains(s.t, s.check(key, changed), "are not the rows of ledger_entries")
			}
		}
		assert.Equal(s.t, len(legs), archived)
	}
}

func (s scene) findsAChangeToEachLeg(posted map[id.Transfer][]leg) {
	s.t.Helper()
	for transfer, legs := range posted {
		for place := 1; place <= len(legs); place++ {
			if !isSampled(place, len(legs)) {
				continue
			}
			add := func(amount int) {
				s.tamper(fmt.Sprintf(`UPDATE ledger_entries SET amount = amount + %d WHERE (account_id, sequence_no) = (
					SELECT account_id, sequence_no FROM ledger_entries WHERE transaction_id = '%x' ORDER BY 1, 2 OFFSET %d LIMIT 1)`, amount, transfer[:], place-1))
			}
			add(1)
			s.finds(sealedIn+`ledger_entries: one or more`, `balances: acc_\w+: entry \d+ moves`, `transactions: txn_\w+: its entries sum to -?1; it is for `+transfer.String())
			add(-1)
		}
	}
}

// isSampled chooses every leg of a short transaction, and the first, middle and last of a long one,
// since each try starts a program.
func isSampled(place, legs int) bool {
	return legs <= 5 || place == 1 || place == legs/2 || place == legs
}

// A forged pair of entries balances, and leaves the accounts' sequences and balances in order.
func TestAForgedPairOfEntriesIsFound(t *testing.T) {
	t.Parallel()
	const forgery = `
		INSERT INTO ledger_entries (account_id, transaction_id, sequence_no, amount, balance_after, posted_at, direction, written_by)
		SELECT a.id, transaction_id, last_sequence_no + 1, amount, ledger_balance + CASE a.id WHEN $ann THEN -300 ELSE 300 END, posted_at, direction, %s
		FROM ledger_entries JOIN accounts a ON a.id = account_id WHERE ` + ofLast + `;
		UPDATE accounts SET last_sequence_no = last_sequence_no + 1, ledger_balance = ledger_balance + CASE id WHEN $ann THEN -300 ELSE 300 END
		WHERE id IN ($ann, $bob)`

	t.Run("in the transaction's own commit", func(t *testing.T) {
		s := copied(t)
		s.tamper(fmt.Sprintf(forgery, "written_by"))
		s.finds(`postings: $last: its payment txn_\w+ moves 600 KRW from $ann \(300\), $ann \(300\) to $bob \(300\), $bob \(300\), and should move 300 KRW from $ann to $bob`)
	})
	t.Run("in a later commit, which is in another page", func(t *testing.T) {
		s := copied(t)
		s.tamper(payments(0, 1000))
		s.tamper(fmt.Sprintf(forgery, "commit_number()"))
		s.finds(`transactions: txn_\w+: it has entries that its own commit did not write; it is for $last`)
	})
}
