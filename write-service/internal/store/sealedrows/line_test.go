package sealedrows

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/shared/postgres"
)

func TestMain(m *testing.M) { testbed.Main(m) }

// If this fails, every stored checkpoint would look broken. Change the code, and not the text.
func TestLinesNeverChange(t *testing.T) {
	t.Parallel()
	pool, err := postgres.Open(t.Context(), testbed.NewDatabase(t).OwnerURL+"&timezone=Asia/Seoul&bytea_output=escape", "test", 1)
	require.NoError(t, err)
	defer pool.Close()
	_, err = pool.Exec(t.Context(), strings.NewReplacer("ONE", "'00000000000000000000000000000001'", "MAX", "'ffffffffffffffffffffffffffffffff'").Replace(`
		SET session_replication_role = replica;
		INSERT INTO ledger_transactions VALUES (ONE, MAX, '2026-08-16 09:00:00Z', '7', NULL, 'payment', 'KRW');
		INSERT INTO ledger_entries VALUES (MAX, ONE, 2, 9007199254740991, -5, '1999-12-31 23:59:59.25Z', 'debit', '7'),
			(MAX, ONE, 1, 1, 0, '2026-08-16 09:00:00.000001Z', 'credit', '7'), (MAX, ONE, 3, 1, 0, now(), 'credit', '8');
		INSERT INTO ledger_transactions VALUES (MAX, ONE, '2026-08-16 09:00:01Z', '7', NULL, 'payment', 'KRW', 0, '\x01', '\x02', 'req-1', 'abc', '[1,2,3]');
		INSERT INTO audit_records VALUES (MAX, ONE, '2026-08-16 09:00:00Z', '7', 'customer', '\x00ff', 'transfer.send', 'trf', 'allowed', '', '<점심>', E'{"a":\n 1}', '')`))
	require.NoError(t, err)

	var lines strings.Builder
	digests, err := Read(t.Context(), pool, Range{From: 7, To: 8}, &lines)
	require.NoError(t, err)
	assert.Equal(t, strings.NewReplacer("ONE", "00000000000000000000000004", "MAX", "zzzzzzzzzzzzzzzzzzzzzzzzzw").Replace(
		`{"table":"ledger_transactions","written_by":7,"effective_at":"2026-08-16T09:00:00Z","id":"txn_ONE","transfer_id":"trf_MAX","kind":"payment","currency":"KRW","reverses":null}
{"table":"ledger_transactions","written_by":7,"effective_at":"2026-08-16T09:00:01Z","id":"txn_MAX","transfer_id":"trf_ONE","kind":"payment","currency":"KRW","reverses":null}
{"table":"ledger_entries","written_by":7,"posted_at":"2026-08-16T09:00:00.000001Z","account_id":"acc_MAX","sequence_no":1,"transaction_id":"txn_ONE","direction":"credit","amount":1,"balance_after":0}
{"table":"ledger_entries","written_by":7,"posted_at":"1999-12-31T23:59:59.25Z","account_id":"acc_MAX","sequence_no":2,"transaction_id":"txn_ONE","direction":"debit","amount":9007199254740991,"balance_after":-5}
{"table":"audit_events","written_by":7,"occurred_at":"2026-08-16T09:00:01Z","id":"evt_MAX","object_type":"trf","object_id":"ONE","actor_type":"customer","actor_token":"02","action":"transfer.send","decision":"allowed","reason_code":"","correlation_id":"req-1","details":"{\"session_id\":\"ses_abc\",\"limits\":[1,2,3]}","integrity_hash":"01"}
{"table":"audit_events","written_by":7,"occurred_at":"2026-08-16T09:00:00Z","id":"evt_ONE","object_type":"trf","object_id":"MAX","actor_type":"customer","actor_token":"00ff","action":"transfer.send","decision":"allowed","reason_code":"","correlation_id":"<점심>","details":"{\"a\":\n 1}","integrity_hash":""}
`), lines.String())
	assert.Equal(t, [2]string{"1999-12-31T23:59:59.25Z", "2026-08-16T09:00:00.000001Z"}, [2]string{digests[1].Earliest, digests[1].Latest})

	for _, sealed := range tables {
		var columns int
		require.NoError(t, pool.QueryRow(t.Context(), `
			SELECT count(*) FROM information_schema.columns WHERE table_name = $1 AND column_name !~ '^(period$|audit_)'`, sealed.name).Scan(&columns))
		assert.Len(t, sealed.columns, columns, "a new column of %s needs a new format of checkpoint", sealed.name)
	}
}
