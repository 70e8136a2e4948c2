package main

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"golang.org/x/time/rate"

	"github.com/wonjang/wonjang/read-service/internal/store/projection"
	"github.com/wonjang/wonjang/read-service/internal/worker/rebuild"
)

type rebuildCommand struct {
	stores
	Patience time.Duration `default:"15s" help:"How long to wait for Redis, or for a projector to start a partition."`
}

func (c rebuildCommand) Run(ctx context.Context, log *slog.Logger) error {
	return c.with(ctx, log, "rebuild", func(pool *pgxpool.Pool, store *projection.Store) error { return c.rebuild(ctx, pool, store) })
}

func (c rebuildCommand) rebuild(ctx context.Context, pool *pgxpool.Pool, store *projection.Store) error {
	started, everySecond := time.Now(), rate.Sometimes{Interval: time.Second}
	run := rebuild.Rebuild{Pool: pool, Store: store, Patience: c.Patience, Report: func(p rebuild.Progress) {
		show := func() { fmt.Printf("%s: %d of %d\n", p.Table, p.Done, p.Total) }
		if p.Done == p.Total {
			show()
		} else {
			everySecond.Do(show)
		}
	}}
	if err := run.Run(ctx); err != nil {
		return err
	}
	fmt.Printf("Rebuilt in %s.\n", time.Since(started).Round(time.Millisecond))
	return nil
}
