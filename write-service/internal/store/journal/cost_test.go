package journal_test

import (
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/store/journal"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

func TestMain(m *testing.M) { testbed.Main(m) }

var began = time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)

// history adds the transactions from $1 to $2, of a won from one account to another. Commit n is n seconds after
// began, and has those from 100n-99. Their numbers are below any that the server has yet to give out.
const history = `
	WITH new AS (SELECT n, gen_random_uuid() AS id, ((n + 99) / 100)::text::xid8 AS commit, $3::timestamptz + (n + 99) / 100 * interval '1 s' AS at
	             FROM generate_series($1::integer, $2) n),
	transactions AS (
		INSERT INTO ledger_transactions (id, transfer_id, effective_at, written_by, kind, currency) SELECT id, id, at, commit, 'payment', 'KRW' FROM new),
	counted AS (UPDATE accounts SET last_sequence_no = $2 WHERE number IN ('funding-KRW', 'fees-KRW'))
	INSERT INTO ledger_entries (account_id, transaction_id, sequence_no, amount, balance_after, posted_at, direction, written_by)
	SELECT a.id, new.id, n, 1, side.sign * n, at, side.direction, commit
	FROM new, (VALUES ('funding-KRW', 'debit', -1), ('fees-KRW', 'credit', 1)) side (number, direction, sign) JOIN accounts a USING (number)`

func TestNoReadGrowsWithHistory(t *testing.T) {
	t.Parallel()
	for name, statistics := range map[string][2]string{ // before the ledger grows, and after
		"never analysed":      {"SELECT", "SELECT"},
		"analysed when small": {"ANALYZE", "SELECT"},
		"analysed when grown": {"SELECT", "ANALYZE"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ctx, database := t.Context(), testbed.NewDatabase(t)
			owner, err := pgx.Connect(ctx, database.OwnerURL)
			require.NoError(t, err)
			defer owner.Close(ctx)
			exec := func(sql string, args ...any) {
				_, err := owner.Exec(ctx, sql, args...)
				require.NoError(t, err)
			}
			pool, err := postgres.Open(ctx, database.WriterURL, "test", 1) // one connection, so one set of plans
			require.NoError(t, err)
			defer pool.Close()
			var fees id.Account
			require.NoError(t, owner.QueryRow(ctx, `SELECT id FROM accounts WHERE number = 'fees-KRW'`).Scan(&fees))

			readAll := func() (rowsRead int) {
				at := began.Add(2 * time.Second)
				balance, err := queries.On(pool).GetBalanceAt(ctx, fees, at)
				require.NoError(t, err)
				assert.EqualValues(t, 200, balance)
				_, err = queries.On(pool).SumBalancesAt(ctx, queries.SumBalancesAtParams{Instant: at, MaxRows: 100})
				require.NoError(t, err)

				period, err := journal.OpenPeriod(ctx, pool, began.Add(time.Second), at)
				require.NoError(t, err)
				page, err := period.Next(ctx)
				require.NoError(t, err)
				assert.Len(t, page, 100)
				all, err := journal.OpenPeriod(ctx, pool, began, began.AddDate(1, 0, 0))
				require.NoError(t, err)
				page, err = all.Next(ctx)
				require.NoError(t, err)
				assert.Len(t, page, 300, "whole commits")

				var fed journal.FeedPage
				for range 2 {
					fed, err = journal.ReadFeed(ctx, pool, fed.Next, 70)
					require.NoError(t, err)
					require.Len(t, fed.Transactions, 70)
					assert.Len(t, fed.Transactions[69].Legs, 2)
					fed.Next.Epoch-- // so that it is checked as after a restore
				}

				_, err = pool.Exec(ctx, `SELECT pg_stat_force_next_flush()`)
				require.NoError(t, err)
				require.NoError(t, pool.QueryRow(ctx, `SELECT sum(pg_stat_get_tuples_returned(oid))::bigint FROM pg_class
					WHERE relname ~ '^(ledger_entries|ledger_transactions|entries_by|transactions_by|once_for)'`).Scan(&rowsRead))
				return rowsRead
			}

			exec(`SET session_replication_role = replica;
				ALTER TABLE ledger_entries_0 SET (autovacuum_enabled = false); ALTER TABLE ledger_transactions_0 SET (autovacuum_enabled = false);
				UPDATE ledger_cutoff SET announced = now(), reached = now()`)
			exec(history, 1, 400, began)
			exec(statistics[0])
			readAll()
			exec(history, 401, 20_000, began)
			exec(statistics[1])
			exec(`SELECT pg_stat_force_next_flush()`)
			before := readAll()
			read := readAll() - before
			assert.Greater(t, read, 1000, "reads are not being counted")
			assert.Less(t, read, 4000)
		})
	}
}
