package ledger_test

import (
	"crypto/rand"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/read-service/internal/domain/history"
	"github.com/wonjang/wonjang/read-service/internal/store/ledger"
	"github.com/wonjang/wonjang/read-service/internal/testrig"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/mask"
	"github.com/wonjang/wonjang/shared/money"
)

func TestMain(m *testing.M) { testbed.Main(m) }

type leg struct {
	account id.Account
	change  money.Amount // negative for a debit
}

// post stores a transfer and its transaction, under the database's own checks.
func post(r *testrig.Rig, source, destination id.Account, legs []leg) id.Transfer {
	transfer := id.New[id.Transfer]()
	accounts, changes := make([]id.Account, len(legs)), make([]money.Amount, len(legs))
	for i, l := range legs {
		accounts[i], changes[i] = l.account, l.change
	}
	r.Exec(`
		WITH transfer AS (
			INSERT INTO transfers (id, caller_id, transaction_id, source_account_id, destination_account_id, amount, source_version, created_at,
				idempotency_key, request_hash, destination_bank_code, destination_account_number, currency, memo, rail, status)
			VALUES ($1, $1, $1, $2, $3, 1, 1, now(), '', '', '090', '', 'KRW', 'rent', 'internal', 'POSTED')
		), transaction AS (
			INSERT INTO ledger_transactions (id, transfer_id, effective_at, kind, currency) VALUES ($1, $1, now(), 'payment', 'KRW')
		), legs AS (
			SELECT a.id, change, last_sequence_no + row_number() OVER earlier AS sequence_no, ledger_balance + sum(change) OVER earlier AS balance
			FROM unnest($4::uuid[], $5::bigint[]) WITH ORDINALITY l (account_id, change, place) JOIN accounts a ON a.id = account_id
			WINDOW earlier AS (PARTITION BY a.id ORDER BY place)
		), entries AS (
			INSERT INTO ledger_entries (account_id, transaction_id, sequence_no, amount, balance_after, posted_at, direction)
			SELECT id, $1, sequence_no, abs(change), balance, now(), CASE WHEN change < 0 THEN 'debit' ELSE 'credit' END FROM legs
		)
		UPDATE accounts a SET last_sequence_no = l.sequence_no, ledger_balance = l.balance
		FROM (SELECT DISTINCT ON (id) * FROM legs ORDER BY id, sequence_no DESC) l WHERE a.id = l.id`,
		transfer, source, destination, accounts, changes)
	return transfer
}

// readAll reads an account's history two entries at a time, so that pages end inside a transaction.
func readAll(t *testing.T, r *testrig.Rig, account id.Account) (entries []history.Entry) {
	t.Helper()
	for query := (history.Query{Account: account, Limit: 2}); ; {
		page, err := ledger.History{Pool: r.Reader}.Read(t.Context(), query)
		require.NoError(t, err)
		entries = append(entries, page.Entries...)
		if query.Before = page.Next; page.Next == nil {
			return entries
		}
	}
}

func TestEachLegIsALineOfItsOwnAccountsHistory(t *testing.T) {
	t.Parallel()
	r := testrig.New(t)
	_, ann := r.AddCustomer()
	_, bob := r.AddCustomer()
	_, cho := r.AddCustomer()
	bank := id.New[id.Account]()
	r.Exec(`INSERT INTO accounts (id, number) VALUES ($1, $2)`, bank, rand.Text())
	post(r, bank, ann, []leg{{bank, -10_000}, {ann, 10_000}})

	hundred := []leg{{ann, -99}}
	for i := range 99 {
		hundred = append(hundred, leg{[]id.Account{ann, bob, cho}[i%3], 1})
	}
	type line struct {
		transfer        id.Transfer
		change, balance money.Amount
	}
	want, balances := map[id.Account][]line{}, map[id.Account]money.Amount{ann: 10_000}
	for _, legs := range [][]leg{
		{{ann, -100}, {ann, -5}, {bob, 105}},
		{{ann, -100}, {bob, 100}, {bob, -30}, {cho, 20}, {ann, 10}},
		hundred,
	} {
		transfer := post(r, ann, bob, legs)
		for _, l := range legs {
			balances[l.account] += l.change
			want[l.account] = append([]line{{transfer, l.change, balances[l.account]}}, want[l.account]...)
		}
	}

	counterparty := func(account id.Account, name string) history.Counterparty {
		var number string
		require.NoError(t, r.Owner.QueryRow(t.Context(), `SELECT number FROM accounts WHERE id = $1`, account).Scan(&number))
		return history.Counterparty{Name: name, BankCode: "090", AccountNumber: mask.AccountNumber(number)}
	}
	for account, shown := range map[id.Account]history.Entry{
		ann: {Counterparty: counterparty(bob, "K*m"), Memo: "rent"},
		bob: {Counterparty: counterparty(ann, "Kim"), Memo: "rent"},
		cho: {}, // who is neither the sender nor the recipient
	} {
		entries := readAll(t, r, account)
		if account == ann {
			entries = entries[:len(entries)-1] // her first money
		}
		var got []line
		for _, e := range entries {
			if e.Direction == "debit" {
				e.Amount = -e.Amount
			}
			got = append(got, line{e.TransferID, e.Amount, e.BalanceAfter})
			assert.Equal(t, shown.Counterparty, e.Counterparty)
			assert.Equal(t, shown.Memo, e.Memo)
		}
		assert.Equal(t, want[account], got)
	}
}
