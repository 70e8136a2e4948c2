// Package rebuild copies every record from the ledger into Redis. It works in
// place, page by page, so reads and the projector go on meanwhile.
package rebuild

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/read-service/internal/store/ledger"
	"github.com/wonjang/wonjang/read-service/internal/store/projection"
)

const pageSize = 1000

var errNoGeneration = errors.New("a partition has no generation to fill: a relay, Kafka and a projector must be running")

// Progress says how far the copy of one table has come.
type Progress struct {
	Table       string
	Done, Total int64
}

// Rebuild is one run.
type Rebuild struct {
	Pool     *pgxpool.Pool
	Store    *projection.Store
	Patience time.Duration  // how long a page is tried for
	Report   func(Progress) // called after each page

	filling map[int]target // by partition
}

// target is the generation that a partition is being filled in, and a key by which to read that partition again.
type target struct{ generation, key string }

// Run copies everything, and fails if a partition was emptied after it had been filled.
func (r *Rebuild) Run(ctx context.Context) error {
	if err := ledger.RequirePrimary(ctx, r.Pool); err != nil {
		return err
	}
	r.filling = map[int]target{}
	for _, table := range ledger.Tables {
		if err := r.copyTable(ctx, table); err != nil {
			return fmt.Errorf("rebuild %s: %w", table.Name, err)
		}
	}
	return r.retry(ctx, func() error {
		_, err := r.readRedis(ctx, nil)
		return err
	})
}

func (r *Rebuild) retry(ctx context.Context, try func() error) error {
	_, err := backoff.Retry(ctx, func() (struct{}, error) { return struct{}{}, try() },
		backoff.WithBackOff(backoff.NewConstantBackOff(250*time.Millisecond)), backoff.WithMaxElapsedTime(r.Patience))
	return err
}

func (r *Rebuild) copyTable(ctx context.Context, table ledger.Table) error {
	total, err := table.Count(ctx, r.Pool)
	if err != nil {
		return err
	}
	progress := Progress{Table: table.Name, Total: total}
	return table.EachPage(ctx, r.Pool, pageSize, func(keys []string) error {
		if err := r.retry(ctx, func() error { return r.copyPage(ctx, keys) }); err != nil {
			return err
		}
		progress.Done += int64(len(keys))
		progress.Total = max(progress.Total, progress.Done) // accounts are opened meanwhile
		r.Report(progress)
		return nil
	})
}

// readRedis reads keys from Redis, and checks that every partition that was being filled still is.
func (r *Rebuild) readRedis(ctx context.Context, keys []string) (projection.Snapshot, error) {
	status, err := ledger.NewClock(r.Pool).Read(ctx)
	if err != nil {
		return projection.Snapshot{}, err
	}
	keys = slices.Clone(keys)
	for _, first := range r.filling {
		keys = append(keys, first.key)
	}
	seen, err := r.Store.Read(ctx, status, keys)
	if err != nil {
		return seen, err
	}
	for partition, first := range r.filling {
		if _, generation := seen.GenerationOf(first.key); generation != first.generation {
			return seen, backoff.Permanent(fmt.Errorf("partition %d was emptied during the rebuild; run it again", partition))
		}
	}
	return seen, nil
}

func (r *Rebuild) copyPage(ctx context.Context, keys []string) error {
	seen, err := r.readRedis(ctx, keys)
	if err != nil {
		return err
	}
	records, err := ledger.Load(ctx, r.Pool, keys)
	if err != nil {
		return err
	}
	var repairs projection.Repairs
	for key, record := range records {
		partition, generation := seen.GenerationOf(key)
		if generation == "" {
			return errNoGeneration
		}
		r.filling[partition] = target{generation, key}
		repairs.Replace(seen, record)
	}
	complete, err := r.Store.WriteBack(ctx, repairs)
	if err == nil && !complete {
		return errNoGeneration
	}
	return err
}
