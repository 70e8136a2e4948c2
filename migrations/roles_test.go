package migrations_test

import (
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const denied = "permission denied"

func TestHistoryIsNeverChanged(t *testing.T) {
	t.Parallel()
	db := setup(t)
	for table, change := range map[string]string{
		"ledger_entries": "amount = 1", "ledger_transactions": "currency = 'USD'", "audit_records": "decision = 'declined'",
	} {
		for _, sql := range []string{"UPDATE " + table + " SET " + change, "DELETE FROM " + table, "TRUNCATE " + table + " CASCADE"} {
			expect(t, db.writer, denied, sql)
			expect(t, db.owner, "rows are never changed", sql)
		}
		expect(t, db.writer, "must be owner", "ALTER TABLE "+table+" DISABLE TRIGGER append_only")
	}
	expect(t, db.writer, denied, "SET session_replication_role = replica")
}

// Deleting an account would unbalance the books, and deleting a transfer would free its key.
func TestAccountsAndTransfersAreNeverDeleted(t *testing.T) {
	t.Parallel()
	db := setup(t)
	for _, sql := range []string{
		"DELETE FROM accounts WHERE id = u('bank')", "TRUNCATE accounts CASCADE", "DELETE FROM transfers", "TRUNCATE transfers CASCADE",
		"DELETE FROM service_requests", "DELETE FROM transfer_keys", "TRUNCATE transfer_keys",
	} {
		expect(t, db.writer, denied, sql)
		expect(t, db.owner, "rows are never", sql)
	}
}

func TestTheWriterCannotChangeWhatWasAgreed(t *testing.T) {
	t.Parallel()
	db := setup(t)
	for _, change := range []string{
		"accounts SET owner_id = NULL", "accounts SET currency = 'USD'", "accounts SET number = '9'",
		"transfers SET amount = 1", "transfers SET idempotency_key = ''", "transfers SET request_hash = ''",
		"approvals SET amount = 2", "approvals SET requested_by = u('checker')",
		"vouchers SET description = ''", "voucher_legs SET amount = 1", "service_requests SET request_hash = ''",
		"devices SET public_key = ''", "operators SET issuer = 'another'",
	} {
		expect(t, db.writer, denied, "UPDATE "+change)
	}
	db.expectOfBoth(t, "only an identity provider", "UPDATE operators SET roles = '{admin}'")
}

func TestTheReaderWritesNothingAndReadsNoSecrets(t *testing.T) {
	t.Parallel()
	db := setup(t)
	// Asking the catalogue covers the tables of later migrations too.
	writable := func(conn *pgx.Conn) []string {
		rows, _ := conn.Query(t.Context(), `
			SELECT relname FROM pg_class WHERE relnamespace = 'public'::regnamespace AND CASE
				WHEN relkind = 'S' THEN has_sequence_privilege(oid, 'USAGE, UPDATE')
				WHEN relkind IN ('r', 'p', 'v') THEN
					has_any_column_privilege(oid, 'INSERT, UPDATE') OR has_table_privilege(oid, 'DELETE, TRUNCATE, TRIGGER')
			END`)
		names, err := pgx.CollectRows(rows, pgx.RowTo[string])
		require.NoError(t, err)
		return names
	}
	assert.Empty(t, writable(db.reader))
	assert.Contains(t, writable(db.writer), "accounts")

	expect(t, db.reader, accepted, "SELECT *, ledger_as_of() FROM accounts, ledger_entries, transfers")
	for _, sql := range []string{
		"UPDATE accounts SET status = 'frozen'", "SELECT FROM accounts FOR UPDATE", "CREATE TABLE mine ()",
		"SELECT token_hash FROM operators", "SELECT FROM audit_events", "SELECT FROM audit_records",
		"SELECT audit_details FROM ledger_transactions", "SELECT public_key FROM devices", "SELECT FROM voucher_metadata",
	} {
		expect(t, db.reader, denied, sql)
	}
}

// An erasure's triggers run as the owner.
func TestAnErasureUsesNoneOfItsCallersTables(t *testing.T) {
	t.Parallel()
	db := setup(t)
	run(t, db.owner, failedTransfer("key", 1)+`INSERT INTO pending_erasures VALUES (u('ann'))`)
	db.endPeriod(t)
	run(t, db.writer, `CREATE TEMP TABLE transfer_keys (LIKE public.transfer_keys); CREATE TEMP TABLE changed_transfers (LIKE public.changed_transfers INCLUDING ALL);
		SELECT erase_from_transfers(u('ann'), ARRAY(SELECT id FROM transfers))`)
	assert.Equal(t, "1", answer(t, db.owner, `SELECT count(*) FROM transfers, find_key(caller_id, idempotency_key) WHERE idempotency_key LIKE 'erased %'`))
	assert.Equal(t, "1", answer(t, db.owner, `SELECT count(*) FROM changed_transfers`))
}
