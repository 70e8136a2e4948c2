// Package verification compares Redis with the ledger, and can mend it, while reads
// and the projector go on. Lag is no finding: a record is wrong only if it says
// something that never was, or claims to be fresher than it is.
package verification

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/contracts/events"
	"github.com/wonjang/wonjang/read-service/internal/ledger"
	"github.com/wonjang/wonjang/read-service/internal/projection"
)

const pageSize = 1000

// Finding is a record that is wrong. It holds none of the record's content.
type Finding struct{ Key, Fault string }

// Tally counts records.
type Tally struct {
	Compared, Wrong int64
	Absent          int64 // which is no fault: a read, a rebuild or a repair fills them in
	Unjudged        int64 // behind the ledger, in a partition whose watermark stood still
}

// Verification is one run.
type Verification struct {
	Pool     *pgxpool.Pool
	Store    *projection.Store
	Sample   int // how many records to look at; zero for all
	Repair   bool
	Patience time.Duration // how long a record that lags is waited for
	Report   func(Finding)

	Tally
	lagging []truth
}

// Run compares. With Repair set, no error means that each finding has been mended.
func (v *Verification) Run(ctx context.Context) error {
	if err := ledger.RequirePrimary(ctx, v.Pool); err != nil {
		return err
	}
	layout, err := ledger.NewClock(v.Pool).Read(ctx)
	if err != nil {
		return err
	}
	for partition := range layout.Partitions {
		if v.Sample > 0 {
			err = v.sample(ctx, layout, partition)
		} else {
			err = v.sweep(ctx, layout, partition)
		}
		if err != nil {
			return err
		}
	}
	if v.Sample == 0 {
		if err := v.walkLedger(ctx); err != nil {
			return err
		}
	}
	return v.awaitLagging(ctx)
}

func (v *Verification) sample(ctx context.Context, layout ledger.Moment, partition int) error {
	keys, err := v.Store.Sample(ctx, layout, partition, (v.Sample+partition)/layout.Partitions) // the shares add up to Sample
	if err != nil {
		return err
	}
	for page := range slices.Chunk(keys, pageSize) {
		if page, err = v.dropStrays(ctx, layout, partition, page); err == nil {
			err = v.compare(ctx, page)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// sweep looks for what a walk through the ledger cannot come upon.
func (v *Verification) sweep(ctx context.Context, layout ledger.Moment, partition int) error {
	for cursor := uint64(0); ; {
		keys, next, err := v.Store.Scan(ctx, layout, partition, cursor, pageSize)
		if err == nil {
			_, err = v.dropStrays(ctx, layout, partition, keys)
		}
		if cursor = next; err != nil || cursor == 0 {
			return err
		}
	}
}

// dropStrays reports the keys that have no business in a partition, and returns the others.
func (v *Verification) dropStrays(ctx context.Context, layout ledger.Moment, partition int, keys []string) (rest []string, err error) {
	facts, err := ledger.Load(ctx, v.Pool, keys)
	if err != nil {
		return nil, err
	}
	var strays []string
	for _, key := range keys {
		fault := verdict("is not in the ledger")
		if _, exists := facts[key]; exists {
			if events.Partition(key, layout.Partitions) == partition {
				rest = append(rest, key)
				continue
			}
			fault = verdict(fmt.Sprint("is in partition ", partition, ", which is not its own"))
		}
		strays = append(strays, key)
		v.Compared++
		v.note(key, fault)
	}
	if v.Repair && len(strays) > 0 {
		err = v.Store.Remove(ctx, partition, strays)
	}
	return rest, err
}

func (v *Verification) walkLedger(ctx context.Context) error {
	for _, kind := range ledger.Kinds {
		if err := kind.EachPage(ctx, v.Pool, pageSize, func(keys []string) error { return v.compare(ctx, keys) }); err != nil {
			return err
		}
	}
	return nil
}

func (v *Verification) note(key string, verdict verdict) {
	if verdict == absent {
		v.Absent++
	} else if verdict.isFault() {
		v.Wrong++
		v.Report(Finding{Key: key, Fault: string(verdict)})
	}
}
