package groupcommit

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

// lock begins a transaction, and returns a book of the rows that a batch needs.
// It is one round trip. It reads the time last, after the locks, and package cutoff counts on that.
func lock(ctx context.Context, conn *pgxpool.Conn, calls []*call) (*book.Book, error) {
	b, asked := bookFor(calls), clock.Ask()
	var began, cutoff time.Time
	pipeline := &pgx.Batch{}
	pipeline.Queue("BEGIN")
	tables.QueueLocks(pipeline, b, tables.Wait)
	tables.QueueReads(pipeline, b)
	pipeline.Queue(`SELECT` + tables.Terms.Columns + `, now(), clock_timestamp(), announced FROM mode_in_force, ledger_cutoff WHERE only_row`).
		QueryRow(func(row pgx.Row) error {
			return row.Scan(append(tables.Terms.Fields(&b.Terms), &began, &b.Now, &cutoff)...)
		})

	if err := conn.SendBatch(ctx, pipeline).Close(); err != nil {
		return nil, fmt.Errorf("lock and read: %w", err)
	}
	if err := asked.Check(began, b.Now); err != nil {
		return nil, err
	}
	b.Now = afterCutoff(b.Now, cutoff)
	return b, keepInOrder(ctx, conn, b)
}

// stripes gives each of a process's commits the stripe after that of the one before. Processes start at different ones.
var stripes = func() *atomic.Uint32 {
	var next atomic.Uint32
	next.Store(rand.Uint32()) //nolint:gosec // it is no secret
	return &next
}()

// bookFor returns an empty book in which the calls have declared their rows.
func bookFor(calls []*call) *book.Book {
	b := book.New()
	b.Stripe = int(stripes.Add(1))
	for _, call := range calls {
		b.Declare(call.In.need)
	}
	return b
}

// separate returns the calls whose rows can all be locked now, and the rest.
func (c *Committer) separate(calls []*call) (free, blocked []*call) {
	existing, lockable := bookFor(calls), bookFor(calls)
	err := c.inTransaction(func(ctx context.Context, conn *pgxpool.Conn) error {
		pipeline := &pgx.Batch{}
		pipeline.Queue("BEGIN")
		tables.QueueLocks(pipeline, existing, tables.OnlyRead)
		tables.QueueLocks(pipeline, lockable, tables.SkipLocked)
		return conn.SendBatch(ctx, pipeline).Close()
	})
	for _, call := range calls {
		if err == nil && lockable.Count(call.In.need, tables.Locked) == existing.Count(call.In.need, tables.Locked) {
			free = append(free, call)
		} else {
			blocked = append(blocked, call)
		}
	}
	if err == nil && len(blocked) > 0 {
		c.logHottest(existing, blocked)
	}
	return free, blocked
}
