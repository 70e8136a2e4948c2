package migrations_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/deploy/testbed"
)

func TestMain(m *testing.M) { testbed.Main(m) }

// In fixture, Ann has 100 won, from ledger transaction "first". Ben has none, and
// no dollars. u makes an id from a name.
const fixture = `
	CREATE FUNCTION u(name text) RETURNS uuid IMMUTABLE RETURN md5(name)::uuid;
	INSERT INTO customers (id, name, per_transfer_limit, daily_limit, used_amount, usage_day, version, created_at, account_ids)
	SELECT u(name), name, 50, 100, 80, '2026-08-16', 1, now(), '{}' FROM unnest(ARRAY['ann', 'ben']) AS name;
	INSERT INTO accounts (id, number, owner_id, currency) VALUES
		(u('ann'), '1', u('ann'), 'KRW'), (u('ben'), '2', u('ben'), 'KRW'), (u('dollars'), '3', u('ben'), 'USD'), (u('bank'), 'bank', NULL, 'KRW');
	INSERT INTO audit_events (object_id, id, occurred_at, actor_type, actor_token, action, object_type, decision, reason_code, correlation_id, details, integrity_hash)
	VALUES (u('ann'), u('event'), now(), 'system', '', 'test', 'cus', 'allowed', '', '', 'null', '');
	INSERT INTO operators (id, name, roles, token_hash) VALUES (u('maker'), 'maker', '{operator}', 'a'), (u('checker'), 'checker', '{approver}', 'b');
	INSERT INTO approvals (id, requested_by, account_id, amount, direction, currency, reason, idempotency_key)
	VALUES (u('request'), u('maker'), u('ann'), 1, 'credit', 'KRW', '', 'key');`

type database struct{ owner, writer, reader *pgx.Conn }

func setup(t *testing.T) database {
	t.Helper()
	urls := testbed.NewDatabase(t)
	db := database{connect(t, urls.OwnerURL), connect(t, urls.WriterURL), connect(t, urls.ReaderURL)}
	_, err := db.owner.Exec(t.Context(), fixture+transaction("first", "KRW")+
		book("first", []entry{{"bank", 1, -100, -100}, {"ann", 1, 100, 100}}, state{"bank", 1, -100}, state{"ann", 1, 100}))
	require.NoError(t, err)
	return db
}

func connect(t *testing.T, url string) *pgx.Conn {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), url)
	require.NoError(t, err)
	t.Cleanup(func() { conn.Close(context.WithoutCancel(t.Context())) })
	return conn
}

// accepted is the complaint that is expected of a statement that is in order.
const accepted = ""

// expect runs SQL, checks the database's complaint, and undoes it.
func expect(t *testing.T, conn *pgx.Conn, complaint, sql string) {
	t.Helper()
	tx, err := conn.Begin(t.Context())
	require.NoError(t, err)
	_, err = tx.Exec(t.Context(), sql)
	require.NoError(t, tx.Rollback(t.Context()))
	if complaint == accepted {
		assert.NoError(t, err, sql)
	} else {
		assert.ErrorContains(t, err, complaint, "as %s: %s", conn.Config().User, sql)
	}
}

// expectOfBoth is for a rule that binds the database's owner as well as the service.
func (db database) expectOfBoth(t *testing.T, complaint, sql string) {
	t.Helper()
	expect(t, db.writer, complaint, sql)
	expect(t, db.owner, complaint, sql)
}

type (
	entry struct {
		account                  string
		sequence, change, leaves int64
	}
	state struct {
		account           string
		sequence, balance int64
	}
)

func transaction(name, currency string) string {
	return fmt.Sprintf(`INSERT INTO ledger_transactions (id, transfer_id, effective_at, kind, currency)
		VALUES (u('%s'), u('%[1]s'), now(), 'payment', '%s');`, name, currency)
}

// book adds entries and sets their accounts in one statement, as the service does.
func book(transaction string, entries []entry, accounts ...state) string {
	var entered, set []string
	for _, e := range entries {
		entered = append(entered, fmt.Sprintf("('%s', %d, %d, %d)", e.account, e.sequence, e.change, e.leaves))
	}
	for _, a := range accounts {
		set = append(set, fmt.Sprintf("('%s', %d, %d)", a.account, a.sequence, a.balance))
	}
	insert := fmt.Sprintf(`
		INSERT INTO ledger_entries (transaction_id, account_id, sequence_no, direction, amount, balance_after, posted_at)
		SELECT u('%s'), u(account), n, CASE WHEN change < 0 THEN 'debit' ELSE 'credit' END, abs(change), leaves, now()
		FROM (VALUES %s) AS e (account, n, change, leaves)`, transaction, strings.Join(entered, ", "))
	if len(accounts) == 0 {
		return insert + ";"
	}
	return fmt.Sprintf(`WITH entered AS (%s)
		UPDATE accounts SET last_sequence_no = n, ledger_balance = balance
		FROM (VALUES %s) AS s (account, n, balance) WHERE id = u(account);`, insert, strings.Join(set, ", "))
}
