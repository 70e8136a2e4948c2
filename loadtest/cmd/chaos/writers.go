package main

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/deploy/cluster"
	"github.com/wonjang/wonjang/loadtest/internal/promise"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/wait"
)

// writeToEachServer keeps asking every server of the cluster for a commit, with none of the services' guards against an old primary.
func (d *drill) writeToEachServer(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var writing sync.WaitGroup
	var numbers atomic.Int64
	for _, site := range d.Cluster.Sites() {
		writing.Go(func() {
			for wait.For(ctx, 200*time.Millisecond) {
				d.keepWriting(ctx, site, &numbers)
			}
		})
	}
	return func() { cancel(); writing.Wait() }
}

// keepWriting returns when its connection breaks.
func (d *drill) keepWriting(ctx context.Context, site *cluster.Site, numbers *atomic.Int64) {
	conn, err := pgx.Connect(ctx, site.OwnerURL("wonjang"))
	if err != nil {
		return
	}
	defer conn.Close(ctx)
	for !conn.IsClosed() && wait.For(ctx, 100*time.Millisecond) {
		write := promise.Write{Server: site.Name, Number: numbers.Add(1), Asked: time.Now()}
		waiting, cancel := context.WithTimeout(ctx, 5*time.Second)
		err := conn.QueryRow(waiting, `WITH written AS (INSERT INTO witness.writes SELECT $1::bigint RETURNING 1)
			SELECT ('x' || left(pg_walfile_name(pg_current_wal_lsn()), 8))::bit(32)::bigint FROM written`, write.Number).Scan(&write.Timeline)
		if write.Answered = time.Now(); err == nil && waiting.Err() == nil { // a wait for the standby that is cancelled looks like a success
			d.watcher.noteWrite(write)
		}
		cancel()
		if postgres.Code(err) == readOnly {
			wait.For(ctx, 400*time.Millisecond) // it logs each refusal
		}
	}
}

const readOnly = "25006" // SQLSTATE
