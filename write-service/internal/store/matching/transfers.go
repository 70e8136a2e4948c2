package matching

import (
	"bytes"
	"context"
	_ "embed"

	"github.com/go-json-experiment/json"
	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

var (
	//go:embed credits.sql
	creditsSQL string
	//go:embed unmatched_transfers.sql
	unmatchedTransfersSQL string
)

const selectTransfers = `SELECT id, amount, currency, created_at, steps, network, idempotency_key FROM transfers `

// collectTransfers fills in only the fields that matching needs. Every transfer that this package returns
// is such a part of one. A Transfer is large, so each is read in its place, among as many as are expected.
func collectTransfers(rows pgx.Rows, expected int) ([]transfer.Transfer, error) {
	defer rows.Close()
	transfers := make([]transfer.Transfer, 0, expected)
	var network pgtype.DriverBytes
	for rows.Next() {
		transfers = append(transfers, transfer.Transfer{Steps: make([]transfer.Step, 0, 4)}) // which is how many most payments have
		t := &transfers[len(transfers)-1]
		err := rows.Scan((*[16]byte)(&t.ID), (*int64)(&t.Amount), (*string)(&t.Currency), &t.CreatedAt, (*tables.Steps)(&t.Steps), &network, &t.Key.Text)
		if err == nil && network != nil {
			err = json.Unmarshal(network, &t.NetworkState)
		}
		if err != nil {
			return nil, err
		}
	}
	return transfers, postgres.Explain(rows.Err())
}

// Transfers returns those of some transfers that exist.
func Transfers(ctx context.Context, db postgres.Querier, wanted []id.Transfer) ([]transfer.Transfer, error) {
	ids := make([][16]byte, len(wanted)) // which pgx encodes faster than a typed id
	lowest := uuid.Max
	for i, each := range wanted {
		if ids[i] = each; bytes.Compare(each[:], lowest[:]) < 0 {
			lowest = uuid.UUID(each)
		}
	}
	rows, _ := db.Query(ctx, selectTransfers+`WHERE id = ANY ($1) AND period >= (SELECT first_period_with($2))`, ids, lowest) // rows reports the error
	return collectTransfers(rows, len(ids))
}

// Credits returns the payments from other banks that came by a route under any of some
// references, and their send-backs, oldest first. The reference is the Key.Text of both.
func Credits(ctx context.Context, db postgres.Querier, route string, references []string) ([]transfer.Transfer, error) {
	rows, _ := db.Query(ctx, creditsSQL, route, references) // rows reports the error
	return collectTransfers(rows, 0)
}

// Entries is a range of a clearing account's entries. It includes the sequence number From, and excludes To.
type Entries struct {
	Account  id.Account
	From, To int64
}

// UnmatchedTransfers returns the transfers behind some entries that may have no line on a route.
// With onlyFetchedLines, a line that is known only from an upload does not count.
func UnmatchedTransfers(ctx context.Context, pool *pgxpool.Pool, route string, in Entries, onlyFetchedLines bool) ([]transfer.Transfer, error) {
	return withoutParallelWorkers(ctx, pool, unmatchedTransfersSQL, route, in.Account, in.From, in.To, onlyFetchedLines)
}

// StuckTransfers returns UNKNOWN transfers that are in the operators' queue.
func StuckTransfers(ctx context.Context, pool *pgxpool.Pool, limit int) ([]transfer.Transfer, error) {
	return withoutParallelWorkers(ctx, pool, selectTransfers+`WHERE attention IS NOT NULL AND status = 'UNKNOWN' ORDER BY id LIMIT $1`, limit)
}

// withoutParallelWorkers runs a query in one PostgreSQL process, since starting more costs more than a batch does.
func withoutParallelWorkers(ctx context.Context, pool *pgxpool.Pool, query string, args ...any) (transfers []transfer.Transfer, err error) {
	batch := &pgx.Batch{}
	batch.Queue(`SELECT set_config('max_parallel_workers_per_gather', '0', true)`)
	batch.Queue(query, args...).Query(func(rows pgx.Rows) (err error) {
		transfers, err = collectTransfers(rows, 0)
		return err
	})
	err = pool.SendBatch(ctx, batch).Close()
	return transfers, err
}
