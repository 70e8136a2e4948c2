package main

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"golang.org/x/time/rate"

	"github.com/wonjang/wonjang/read-service/internal/projection"
	"github.com/wonjang/wonjang/read-service/internal/rebuild"
	"github.com/wonjang/wonjang/shared/postgres"
)

type rebuildCommand struct {
	stores
	Patience time.Duration `default:"15s" help:"How long to wait for Redis, or for a projector to start a partition."`
}

func (c rebuildCommand) Run(ctx context.Context, log *slog.Logger) error {
	store, err := projection.Open(c.RedisURL, log)
	if err != nil {
		return fmt.Errorf("--redis-url: %w", err)
	}
	defer store.Close()
	pool, err := postgres.Open(ctx, c.DatabaseURL, "read-service rebuild", 1)
	if err != nil {
		return fmt.Errorf("--database-url: %w", err)
	}
	defer pool.Close()

	started, everySecond := time.Now(), rate.Sometimes{Interval: time.Second}
	run := rebuild.Rebuild{Pool: pool, Store: store, Patience: c.Patience, Report: func(p rebuild.Progress) {
		show := func() { fmt.Printf("%s: %d of %d\n", p.Kind, p.Done, p.Total) }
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
