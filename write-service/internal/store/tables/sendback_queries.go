package tables

import (
	"context"

	"github.com/google/uuid"

	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
)

// SendBacksWith returns the send-backs that have some keys, all of one text, oldest first.
func SendBacksWith(ctx context.Context, db postgres.Querier, keys []transfer.Key) ([]transfer.Transfer, error) {
	callers := make([]uuid.UUID, len(keys))
	for i, key := range keys {
		callers[i] = key.Caller
	}
	return Transfers.All(ctx, db, `WHERE rail = 'send_back' AND idempotency_key = $1 AND caller_id = ANY($2) ORDER BY created_at`, keys[0].Text, callers)
}
