package main

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"
)

// mostBytes is the target of what is stored for each same-bank transfer.
const mostBytes = 1000

// storage measures the tables' growth. An index of random keys grows in waves, so it
// takes one long run for each kind of transfer, and is best on a fresh bank.
func (r rig) storage(ctx context.Context) ([]verdict, error) {
	sameBank, err := r.bytesEach(ctx, "same-bank", r.payments(spread), r.Rounds)
	if err != nil {
		return nil, err
	}
	_, err = r.bytesEach(ctx, "interbank", r.interbank(), 1)
	return []verdict{atMost("Stored for each same-bank transfer, once notified", sameBank, mostBytes, "B")}, err
}

// bytesEach prints what each table stores for a transfer, and returns the sum.
func (r rig) bytesEach(ctx context.Context, name string, payments load, rounds int) (total float64, err error) {
	before, err := r.storedBytes(ctx)
	if err != nil {
		return 0, err
	}
	sent, err := r.saturate(ctx, payments, r.Duration*time.Duration(rounds))
	if err != nil {
		return 0, err
	}
	after, err := r.storedBytes(ctx)
	fmt.Printf("\nBytes for each of %d %s transfers, in rows + indexes:", sent.posted, name)
	for _, table := range slices.Sorted(maps.Keys(after)) {
		rows := float64(after[table].Rows-before[table].Rows) / float64(sent.posted)
		indexes := float64(after[table].Indexes-before[table].Indexes) / float64(sent.posted)
		if total += rows + indexes; rows+indexes >= 1 {
			fmt.Printf(" %s %.0f + %.0f,", table, rows, indexes)
		}
	}
	fmt.Printf(" in all %.0f\n", total)
	return total, err
}

type size struct{ Rows, Indexes int64 }

// storedBytes is the size of each table with its partitions, but for the queues, which do not grow.
func (r rig) storedBytes(ctx context.Context) (sizes map[string]size, err error) {
	err = r.ledger.QueryRow(ctx, `
		SELECT json_object_agg(name, tables) FROM (
			SELECT coalesce(pg_partition_root(relid), relid::regclass)::text AS name, sum(pg_table_size(relid)) AS rows, sum(pg_indexes_size(relid)) AS indexes
			FROM pg_stat_user_tables WHERE relname NOT IN ('outbox_events', 'notification_queue', 'agenda', 'notification_bundles') GROUP BY 1) tables`).Scan(&sizes)
	return sizes, err
}
