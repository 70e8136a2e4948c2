// Package verification compares Redis with the ledger, and can repair it, while reads
// and the projector go on. Lag is not a finding: a record is wrong only if it holds
// a state that the ledger never had, or claims to be fresher than it is.
package verification

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/contracts/events"
	"github.com/wonjang/wonjang/read-service/internal/domain/readmodel"
	"github.com/wonjang/wonjang/read-service/internal/store/ledger"
	"github.com/wonjang/wonjang/read-service/internal/store/projection"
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
	lagging []ledgerRecord
}

// Run compares. With Repair set, no error means that each finding has been repaired.
func (v *Verification) Run(ctx context.Context) error {
	if err := ledger.RequirePrimary(ctx, v.Pool); err != nil {
		return err
	}
	status, err := ledger.NewClock(v.Pool).Read(ctx)
	if err != nil {
		return err
	}
	for partition := range status.Partitions {
		if v.Sample > 0 {
			err = v.sample(ctx, status, partition)
		} else {
			err = v.findStrays(ctx, status, partition)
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

func (v *Verification) sample(ctx context.Context, status readmodel.LedgerStatus, partition int) error {
	keys, err := v.Store.Sample(ctx, status, partition, (v.Sample+partition)/status.Partitions) // the shares add up to Sample
	if err != nil {
		return err
	}
	for page := range slices.Chunk(keys, pageSize) {
		if page, err = v.dropStrays(ctx, status, partition, page); err == nil {
			err = v.compare(ctx, page)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// findStrays walks a partition for keys that do not belong there, which a walk through the ledger would not find.
func (v *Verification) findStrays(ctx context.Context, status readmodel.LedgerStatus, partition int) error {
	for cursor := uint64(0); ; {
		keys, next, err := v.Store.Scan(ctx, status, partition, cursor, pageSize)
		if err == nil {
			_, err = v.dropStrays(ctx, status, partition, keys)
		}
		if cursor = next; err != nil || cursor == 0 {
			return err
		}
	}
}

// dropStrays reports the keys that do not belong in a partition, and returns the others.
func (v *Verification) dropStrays(ctx context.Context, status readmodel.LedgerStatus, partition int, keys []string) (rest []string, err error) {
	records, err := ledger.Load(ctx, v.Pool, keys)
	if err != nil {
		return nil, err
	}
	var strays []string
	for _, key := range keys {
		fault := verdict("is not in the ledger")
		if _, exists := records[key]; exists {
			if events.Partition(key, status.Partitions) == partition {
				rest = append(rest, key)
				continue
			}
			fault = verdict(fmt.Sprint("is in partition ", partition, ", which is not its own"))
		}
		strays = append(strays, key)
		v.Compared++
		v.count(key, fault)
	}
	if v.Repair && len(strays) > 0 {
		err = v.Store.Remove(ctx, partition, strays)
	}
	return rest, err
}

func (v *Verification) walkLedger(ctx context.Context) error {
	for _, table := range ledger.Tables {
		if err := table.EachPage(ctx, v.Pool, pageSize, func(keys []string) error { return v.compare(ctx, keys) }); err != nil {
			return err
		}
	}
	return nil
}

func (v *Verification) count(key string, verdict verdict) {
	if verdict == absent {
		v.Absent++
	} else if verdict.isFault() {
		v.Wrong++
		v.Report(Finding{Key: key, Fault: string(verdict)})
	}
}
