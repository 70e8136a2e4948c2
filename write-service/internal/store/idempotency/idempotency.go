// Package idempotency keeps the keys of requests that create something other than a
// transfer or an approval, which keep their own. A key fixes the id of what its request
// creates, so however often the request is carried out, there is only one such thing.
package idempotency

import (
	"bytes"
	"context"

	"github.com/google/uuid"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

// Reserve returns the id that a caller's request is to create: the fresh one, unless its
// key has been used before. A key that was used for a different request is refused.
func Reserve[T id.Any](ctx context.Context, db postgres.DB, caller uuid.UUID, key string, hash []byte, fresh T) (T, error) {
	if key == "" {
		return fresh, nil
	}
	// These are two statements, so that the second sees the row of any request that the first waited for.
	err := queries.On(db).AddRequestKey(ctx, queries.AddRequestKeyParams{Caller: caller, Key: key, RequestHash: hash, ObjectID: [16]byte(fresh)})
	if err != nil {
		return fresh, err
	}
	first, err := queries.On(db).GetRequestKey(ctx, caller, key)
	if err != nil {
		return fresh, err
	}
	if !bytes.Equal(first.RequestHash, hash) {
		return fresh, transfer.ErrKeyReused
	}
	return T(first.ObjectID), nil
}
