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

	"github.com/wonjang/wonjang/shared/telemetry"
	"github.com/wonjang/wonjang/shared/wait"
)

const (
	compareEvery  = time.Second
	compareBudget = 2 * time.Second
)

// KeyCheck compares this service's public key with the keys that write services have
// recorded. With a wrong one it would turn every customer away, and admit whoever holds
// that key's private half.
type KeyCheck struct {
	Pool        *pgxpool.Pool
	Fingerprint string
	Log         *slog.Logger

	inUse atomic.Pointer[[]string] // as last read, which stands while the ledger is away
}

// Err returns an error unless the key is in use, or no write service has recorded any.
func (k *KeyCheck) Err() error {
	inUse := k.inUse.Load()
	switch {
	case inUse == nil:
		return errors.New("the write service's token key has not been read from the ledger yet")
	case len(*inUse) > 0 && !slices.Contains(*inUse, k.Fingerprint):
		return fmt.Errorf("--token-public-key is the key %s, and the write service signs with %v: give this service its token-public.pem", k.Fingerprint, *inUse)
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
	var inUse []string
	if err := k.Pool.QueryRow(ctx, `SELECT ARRAY(SELECT fingerprint FROM token_keys ORDER BY fingerprint)`).Scan(&inUse); err != nil {
		return err
	}
	k.inUse.Store(&inUse)
	return nil
}
