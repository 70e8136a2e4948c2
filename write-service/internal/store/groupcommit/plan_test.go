package groupcommit_test

import (
	"crypto/rand"
	"strings"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/risk"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/retail/delegation"
	"github.com/wonjang/wonjang/write-service/internal/retail/onboarding"
	"github.com/wonjang/wonjang/write-service/internal/retail/payment"
	"github.com/wonjang/wonjang/write-service/internal/retail/review"
	"github.com/wonjang/wonjang/write-service/internal/retail/session"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

// grow adds 3,000 rows to each table. Where it can, it makes them the history of
// the account PAYROLL, so that an index on the wrong column shows as well.
const grow = `
	BEGIN;
	SET LOCAL session_replication_role = replica; -- no triggers
	CREATE TEMP TABLE filler ON COMMIT DROP AS
		SELECT gen_random_uuid() AS id, n, a.id AS account, a.owner_id, a.last_sequence_no + n AS sequence_no
		FROM generate_series(1, 3000) n, accounts a WHERE a.number = 'PAYROLL';
	INSERT INTO customers (id, per_transfer_limit, daily_limit, used_amount, version, created_at, usage_day, name, account_ids)
		SELECT id, 0, 0, 0, 1, now(), now(), 'filler', '{}' FROM filler;
	INSERT INTO devices (id, customer_id, version, created_at, revoked, public_key) SELECT id, id, 1, now(), false, '' FROM filler;
	INSERT INTO accounts (id, owner_id, number) SELECT id, id, n FROM filler;
	INSERT INTO approvals (id, requested_by, account_id, amount, direction, currency, reason, idempotency_key)
		SELECT id, (SELECT requested_by FROM approvals LIMIT 1), account, 1, 'credit', 'KRW', '', n FROM filler;
	INSERT INTO transfers (id, caller_id, source_account_id, amount, source_version, created_at, updated_at, idempotency_key,
			request_hash, destination_bank_code, destination_account_number, currency, memo, rail, status, steps)
		SELECT id, owner_id, account, 1, 1, now(), now(), n, '', '097', '1', 'KRW', '', 'internal', 'FAILED', '[{"to": "FAILED"}]' FROM filler;
	INSERT INTO ledger_transactions (id, transfer_id, effective_at, kind, currency) SELECT id, id, now(), 'payment', 'KRW' FROM filler;
	INSERT INTO ledger_entries (account_id, transaction_id, sequence_no, amount, balance_after, posted_at, direction)
		SELECT account, id, sequence_no, 1, 0, now(), 'credit' FROM filler;
	INSERT INTO recipients (customer_id, account, used_amount, transfers, usage_day) SELECT owner_id, n, 0, 0, now() FROM filler;
	INSERT INTO address_velocity (address, rule, drains_at) SELECT n, '', now() FROM filler;
	INSERT INTO reviews (id, device_id, created_at, grade, rules, status) SELECT id, id, now(), 'review', '{}', 'expired' FROM filler;
	INSERT INTO delegations (id, account_id, delegate_id, daily_cap, used_amount, created_at, revoked_at, usage_day, access)
		SELECT id, account, id, 0, 0, now(), now(), now(), 'view' FROM filler;
	INSERT INTO open_items (id, transfer_id, account_id, customer_id, amount, outstanding, created_at, kind, cause, currency)
		SELECT id, id, id, id, 1, 1, now(), 'advance', '', 'KRW' FROM filler;
	UPDATE accounts SET last_sequence_no = last_sequence_no + 3000 WHERE number = 'PAYROLL';
	SELECT pg_stat_force_next_flush();
	COMMIT`

// everyStatement runs all that a customer's or an operator's request can.
func everyStatement(b bank, payroll holder) {
	ctx, worker := b.t.Context(), b.funded(1)
	pay := send(payroll, worker, 1, rand.Text())
	b.must(pay, keep(&delegation.Grant{
		Policy: pay.Policy, Caller: payroll.caller, Account: payroll.ID, Signed: func(string) session.Signature { return session.ValidSignature },
		Terms: customer.Terms{Delegate: worker.Owner, Access: customer.Send, DailyCap: 1},
	}))
	reviewed := underDefaultPolicy(b, send(holder{worker.caller, payroll.Account}, worker, 1, rand.Text()))
	reviewed.Caller.RiskSignals = []string{"remote_control"}
	b.must(send(payroll, worker, 1, pay.Key), reviewed)
	b.must(keep(&review.Verdict{Rules: reviewed.Rules, Act: b.act(), About: review.Case{Transfer: reviewed.Transfer}, Status: risk.Approved}), keep(session.SignOut{Caller: worker.caller}))

	b.must(keep(&onboarding.SetAccountStatus{Act: b.act(), ID: b.funded(0).ID, Status: ledger.Closed}))
	_, err := payment.Find(ctx, b.pool, payroll.Owner, pay.Transfer.ID)
	require.NoError(b.t, err)
	for _, filter := range []payment.Filter{{}, {Open: true}, {Status: transfer.Unknown}, {Key: pay.Key}, {Role: payment.Owner}, {Role: payment.Recipient}} {
		_, _, err = payment.List(ctx, b.pool, payroll.Owner, filter, nil, 10)
		require.NoError(b.t, err)
	}
	_, err = review.List(ctx, b.pool, risk.Pending, id.Review(uuid.Max), 10)
	require.NoError(b.t, err)
	_, err = tables.ListDelegationsInForce(ctx, b.pool, payroll.Owner, payroll.ID, id.Delegation(uuid.Max), 10)
	require.NoError(b.t, err)
	_, err = onboarding.FindProfile(ctx, b.pool, payroll.Owner)
	require.NoError(b.t, err)
	_, err = payment.Find(ctx, b.pool, payroll.Owner, id.New[id.Transfer]())
	require.ErrorContains(b.t, err, "not_found")
	everyLookup(b)
}

// rowsRead returns how many rows have been read from each table and index.
func rowsRead(b bank) map[string]int {
	_, err := b.pool.Exec(b.t.Context(), `SELECT pg_stat_force_next_flush()`)
	require.NoError(b.t, err)
	return column[map[string]int](b, `
		SELECT json_object_agg(relname, pg_stat_get_tuples_returned(oid)) FROM pg_class
		WHERE relnamespace = 'public'::regnamespace AND relkind IN ('r', 'i')`)[0]
}

func TestPlansMadeOnSmallTablesDoNotScanGrownOnes(t *testing.T) {
	t.Parallel()
	for name, statistics := range map[string][2]string{ // before the first rows, and after them
		"never analysed":      {"SELECT", "SELECT"},
		"analysed when empty": {"VACUUM ANALYZE", "SELECT"},
		"analysed when small": {"SELECT", "VACUUM ANALYZE"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := setup(t)
			b = b.instance(t, b.database.WriterURL, 1) // one connection, so one set of plans
			b.endPeriod()
			// Fresh statistics would bring fresh plans, and hide the old ones.
			for _, table := range column[string](b, `SELECT relname FROM pg_class WHERE relnamespace = 'public'::regnamespace AND relkind = 'r'`) {
				b.exec(`ALTER TABLE ` + table + ` SET (autovacuum_enabled = false)`)
			}
			b.exec(statistics[0])
			payroll := b.funded(100)
			b.exec(statistics[1])
			everyStatement(b, payroll)
			b.exec(strings.ReplaceAll(grow, "PAYROLL", payroll.Number))

			before := rowsRead(b)
			everyStatement(b, payroll)
			after := rowsRead(b)

			require.Greater(t, after["accounts_pkey"], before["accounts_pkey"], "reads are not being counted")
			for relation := range after {
				assert.Less(t, after[relation]-before[relation], 500, "rows read from %s", relation)
			}
		})
	}
}

// A trigger's plan is made for the first statement that fires it. For many rows and a small table, a scan looks cheap.
func TestPlansMadeForALargeCommitDoNotScanEither(t *testing.T) {
	t.Parallel()
	b := setup(t)
	payroll, worker := b.funded(1000), b.funded(0)
	b.exec(`VACUUM ANALYZE ledger_transactions, accounts`)
	b = b.instance(t, b.database.WriterURL, 1)
	var payments []command
	for range 200 {
		payments = append(payments, send(payroll, worker, 1, rand.Text()))
	}
	b.must(payments...)

	before := rowsRead(b)
	b.must(send(payroll, worker, 1, rand.Text()))
	for relation, read := range rowsRead(b) {
		assert.Less(t, read-before[relation], 50, "rows read from %s", relation)
	}
}
