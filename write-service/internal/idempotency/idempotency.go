// Package idempotency keeps the keys of requests that create something other than a
// transfer or an approval, which keep their own. A key fixes the id of what its request
// creates, so however often the request is carried out, there is only one such thing.
package idempotency

import (
	"bytes"
	"context"

	"github.com/google/uuid"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

// Database is a pool, or a transaction.
type Database interface {
	SendBatch(context.Context, *pgx.Batch) pgx.BatchResults
}

// Reserve returns the id that a caller's request is to create: the fresh one, unless its
// key has been used before. A key that was used for a different request is refused.
func Reserve[T id.Any](ctx context.Context, db Database, caller uuid.UUID, key string, hash []byte, fresh T) (T, error) {
	if key == "" {
		return fresh, nil
	}
	var reserved [16]byte
	var first []byte
	steps := &pgx.Batch{} // two statements, so that the second sees the row of a rival that the first waited for
	steps.Queue(`INSERT INTO request_keys (caller_id, idempotency_key, request_hash, object_id) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING`,
		caller, key, hash, [16]byte(fresh))
	steps.Queue(`SELECT object_id, request_hash FROM request_keys WHERE caller_id = $1 AND idempotency_key = $2`, caller, key).
		QueryRow(func(row pgx.Row) error { return row.Scan(&reserved, &first) })
	if err := db.SendBatch(ctx, steps).Close(); err != nil {
		return fresh, postgres.Explain(err)
	}
	if !bytes.Equal(first, hash) {
		return fresh, transfer.ErrKeyReused
	}
	return T(reserved), nil
}
