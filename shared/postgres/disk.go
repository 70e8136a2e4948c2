package postgres

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/wonjang/wonjang/shared/wait"
)

const (
	diskFull = "53100" // SQLSTATE

	checkEvery  = time.Second
	probeEvery  = 5 * time.Second // while all is well
	probeBudget = 5 * time.Second
)

var diskIsFull = promauto.NewGauge(prometheus.GaugeOpts{
	Name: "wonjang_database_disk_full", Help: "1 from when PostgreSQL says that its disk is full until it has room again.",
})

// Disk is what a process knows of the room on PostgreSQL's disk. A query that works says
// nothing about that, and neither does a small commit, which fits in pages that exist.
type Disk struct {
	refusal atomic.Pointer[pgconn.PgError]
}

// watchErrors notes every statement on a pool that is refused for lack of room.
func (d *Disk) watchErrors(config *pgconn.Config) {
	keepConnection := config.OnPgError
	config.OnPgError = func(conn *pgconn.PgConn, sent *pgconn.PgError) bool {
		if sent.Code == diskFull {
			d.refusal.Store(sent)
		}
		return keepConnection(conn, sent)
	}
}

// HasRoom returns an error while the disk is full.
func (d *Disk) HasRoom(context.Context) error {
	if refusal := d.refusal.Load(); refusal != nil {
		return fmt.Errorf("PostgreSQL's disk is full: %w", refusal)
	}
	return nil
}

// Watch probes the disk until ctx ends. A process that is not ready gets no requests, so
// nothing else would show that there is room again.
func (d *Disk) Watch(ctx context.Context, pool *pgxpool.Pool, log *slog.Logger) error {
	var reported *pgconn.PgError
	var probedAt time.Time
	for ; ctx.Err() == nil; wait.For(ctx, checkEvery) {
		if reported != nil || time.Since(probedAt) >= probeEvery {
			// The disk has room once the probe fits, and nothing was refused since the last check.
			if probedAt = time.Now(); probeFits(ctx, pool) {
				d.refusal.CompareAndSwap(reported, nil)
			}
		}
		refusal := d.refusal.Load()
		switch {
		case refusal != nil && reported == nil:
			diskIsFull.Set(1)
			log.ErrorContext(ctx, "PostgreSQL's disk is full, so nothing can be committed", "error", refusal)
		case refusal == nil && reported != nil:
			diskIsFull.Set(0)
			log.InfoContext(ctx, "PostgreSQL's disk has room again")
		}
		reported = refusal
	}
	return nil
}

// probeFits has a query spill a megabyte into a temporary file beside the ledger's tables.
// That needs no privilege, and leaves nothing in the WAL or the catalogue.
func probeFits(ctx context.Context, pool *pgxpool.Pool) bool {
	ctx, cancel := context.WithTimeout(ctx, probeBudget)
	defer cancel()
	probe := &pgx.Batch{}
	probe.Queue(`SELECT set_config('work_mem', '64kB', true), set_config('temp_tablespaces', '', true)`)
	probe.Queue(`SELECT count(*) FROM unnest(array_fill(repeat('x', 1024), ARRAY[1024]))`)
	err := pool.SendBatch(ctx, probe).Close()
	const overTempFileLimit = "53400" // which must not keep the process from ever being ready again
	sent, refused := errors.AsType[*pgconn.PgError](err)
	return err == nil || refused && sent.Code == overTempFileLimit
}
