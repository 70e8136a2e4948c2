// Package rebuild copies every fact from the ledger into Redis. It works in
// place, page by page, so reads and the projector go on meanwhile.
package rebuild

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/read-service/internal/ledger"
	"github.com/wonjang/wonjang/read-service/internal/projection"
)

const pageSize = 1000

var errNoGeneration = errors.New("a partition has no generation to fill: a relay, Kafka and a projector must be running")

// Progress says how far the copy of one kind of fact has come.
type Progress struct {
	Kind        string
	Done, Total int64
}

// Rebuild is one run.
type Rebuild struct {
	Pool     *pgxpool.Pool
	Store    *projection.Store
	Patience time.Duration  // how long a page is tried for
	Report   func(Progress) // called after each page

	// The generation that each partition was first seen in.
	generations map[int]string
}

// Run copies everything, and fails if a partition was emptied behind it.
func (r *Rebuild) Run(ctx context.Context) error {
	var onStandby bool
	if err := r.Pool.QueryRow(ctx, `SELECT pg_is_in_recovery()`).Scan(&onStandby); err != nil {
		return fmt.Errorf("reach the ledger: %w", err)
	}
	if onStandby {
		return errors.New("the database is a standby, and Redis may be ahead of it: rebuild from the primary")
	}
	r.generations = map[int]string{}
	for _, kind := range ledger.Kinds {
		if err := r.copyKind(ctx, kind); err != nil {
			return fmt.Errorf("rebuild %s: %w", kind.Name, err)
		}
	}
	return nil
}

func (r *Rebuild) copyKind(ctx context.Context, kind ledger.Kind) error {
	total, err := kind.Count(ctx, r.Pool)
	if err != nil {
		return err
	}
	progress := Progress{Kind: kind.Name, Total: total}
	for last := ""; ; {
		keys, err := kind.KeysAfter(ctx, r.Pool, last, pageSize)
		if err != nil {
			return err
		}
		if _, err := backoff.Retry(ctx, func() (struct{}, error) { return struct{}{}, r.copyPage(ctx, keys) },
			backoff.WithBackOff(backoff.NewConstantBackOff(250*time.Millisecond)), backoff.WithMaxElapsedTime(r.Patience)); err != nil {
			return err
		}
		progress.Done += int64(len(keys))
		progress.Total = max(progress.Total, progress.Done) // accounts are opened meanwhile
		r.Report(progress)
		if len(keys) < pageSize {
			return nil
		}
		last = keys[len(keys)-1]
	}
}

func (r *Rebuild) copyPage(ctx context.Context, keys []string) error {
	layout, err := ledger.NewClock(r.Pool).Read(ctx)
	if err != nil {
		return err
	}
	seen, err := r.Store.Read(ctx, layout, keys)
	if err != nil {
		return err
	}
	facts, err := ledger.Load(ctx, r.Pool, keys)
	if err != nil {
		return err
	}
	var repairs projection.Repairs
	for key, fact := range facts {
		partition, generation := seen.GenerationOf(key)
		if generation == "" {
			return errNoGeneration
		}
		if first, known := r.generations[partition]; known && first != generation {
			return backoff.Permanent(fmt.Errorf("partition %d was emptied during the rebuild; run it again", partition))
		}
		r.generations[partition] = generation
		repairs.Replace(seen, fact)
	}
	complete, err := r.Store.WriteBack(ctx, repairs)
	if err == nil && !complete {
		return errNoGeneration
	}
	return err
}
