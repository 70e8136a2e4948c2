package ledger

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/read-service/internal/store/queries"
	"github.com/wonjang/wonjang/shared/keyfile"
	"github.com/wonjang/wonjang/shared/telemetry"
	"github.com/wonjang/wonjang/shared/wait"
)

const (
	compareEvery  = time.Second
	compareBudget = 2 * time.Second
)

// KeyCheck compares this service's public keys with the keys that write services have
// recorded. With a wrong one it would turn every customer away, and admit whoever holds
// that key's private half.
type KeyCheck struct {
	Pool *pgxpool.Pool
	Keys *keyfile.File
	Log  *slog.Logger

	inUse atomic.Pointer[[]string] // the fingerprints as last read, which still count while the ledger is down
}

// Err returns an error unless one of the keys is in use, or no write service has recorded any.
func (k *KeyCheck) Err() error {
	inUse := k.inUse.Load()
	switch {
	case inUse == nil:
		return errors.New("the write service's token key has not been read from the ledger yet")
	case len(*inUse) > 0 && !slices.ContainsFunc(*inUse, k.Keys.Ring().Accepts):
		return fmt.Errorf("--token-public-key has the keys %v, and the write service signs with %v: give this service its token-public.pem", k.Keys.Ring().Accepted(), *inUse)
	}
	return nil
}

// Run compares until ctx ends.
func (k *KeyCheck) Run(ctx context.Context) error {
	outage := telemetry.NewOutage(k.Log, "reading the token keys")
	for wasWrong := false; ctx.Err() == nil; wait.For(ctx, compareEvery) {
		err := k.read(ctx)
		if outage.Note(ctx, err); err != nil {
			continue
		}
		wrong := k.Err()
		if wrong != nil && !wasWrong {
			k.Log.ErrorContext(ctx, "the public key is not the write service's", "error", wrong)
		}
		wasWrong = wrong != nil
	}
	return nil
}

func (k *KeyCheck) read(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, compareBudget)
	defer cancel()
	inUse, err := queries.On(k.Pool).ListTokenKeys(ctx)
	if err != nil {
		return err
	}
	k.inUse.Store(&inUse)
	return nil
}
