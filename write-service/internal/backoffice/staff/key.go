package staff

import (
	"context"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/store/idempotency"
)

// Key is a request's idempotency key. It is zero if the request has none.
type Key struct {
	Text string
	// Hash tells a repeat from another request under the same key. A command that requires
	// a key needs no hash, because it stores the whole request and compares that.
	Hash []byte
	// OnReplay, if it is set, is called when the key has been used for this request before.
	OnReplay func()
}

func (k Key) noteReplay() {
	if k.OnReplay != nil {
		k.OnReplay()
	}
}

// idToCreate returns the id of what a request creates: the fresh one, or the one that its key already stands for.
func idToCreate[T id.Any](ctx context.Context, db postgres.DB, act audit.Act, key Key, fresh T) (T, error) {
	reserved, err := idempotency.Reserve(ctx, db, act.Actor, key.Text, key.Hash, fresh)
	if reserved != fresh {
		key.noteReplay()
	}
	return reserved, err
}
