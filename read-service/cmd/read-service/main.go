// Command read-service answers for balances and history, from Redis when that
// is fresh and from the ledger when it is not.
package main

import (
	"context"
	"fmt"
	"log/slog"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/read-service/internal/store/projection"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/service"
)

type commands struct {
	Serve   serveCommand   `cmd:"" help:"Run the service."`
	Rebuild rebuildCommand `cmd:"" help:"Copy the ledger into Redis, while the service goes on."`
	Verify  verifyCommand  `cmd:"" help:"Compare Redis with the ledger, while the service goes on."`
}

// stores are the settings that every command has.
type stores struct {
	DatabaseURL  string `required:"" placeholder:"URL" help:"PostgreSQL, as a member of wonjang_reader."`
	RedisURL     string `default:"redis://127.0.0.1:6379" help:"Redis, with no eviction."`
	RedisCluster bool   `help:"The URL names a node of a Redis Cluster, and more of them as ?addr=host:port&addr=host:port."`
}

func (s stores) openProjection(ctx context.Context, log *slog.Logger) (*projection.Store, error) {
	open := projection.Open
	if s.RedisCluster {
		open = projection.OpenCluster
	}
	store, err := open(s.RedisURL, log)
	if err != nil {
		return nil, fmt.Errorf("--redis-url: %w", err)
	}
	if err := store.CheckMode(ctx); err != nil {
		_ = store.Close()
		return nil, fmt.Errorf("--redis-cluster is %t, but %w", s.RedisCluster, err)
	}
	return store, nil
}

// with opens both stores for the length of a command's work.
func (s stores) with(ctx context.Context, log *slog.Logger, command string, work func(*pgxpool.Pool, *projection.Store) error) error {
	store, err := s.openProjection(ctx, log)
	if err != nil {
		return err
	}
	defer store.Close()
	pool, err := postgres.Open(ctx, s.DatabaseURL, "read-service "+command, 1)
	if err != nil {
		return fmt.Errorf("--database-url: %w", err)
	}
	defer pool.Close()
	return work(pool, store)
}

func main() {
	service.Main("read-service", "The balance and history API of Wonjang.", &commands{})
}
