// Command read-service answers for balances and history, from Redis when that
// is fresh and from the ledger when it is not.
package main

import (
	"context"
	"fmt"
	"log/slog"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/redis/go-redis/v9"

	"github.com/wonjang/wonjang/read-service/internal/store/projection"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/redisconn"
	"github.com/wonjang/wonjang/shared/service"
)

type commands struct {
	Serve   serveCommand   `cmd:"" help:"Run the service."`
	Rebuild rebuildCommand `cmd:"" help:"Copy the ledger into Redis, while the service goes on."`
	Verify  verifyCommand  `cmd:"" help:"Compare Redis with the ledger, while the service goes on."`
	Probe   service.Probe  `cmd:"" help:"Ask a running service whether it is ready."`
}

// stores are the settings that every command has.
type stores struct {
	DatabaseURL string `required:"" placeholder:"URL" help:"PostgreSQL, as a member of wonjang_reader."`
	redisconn.Access
}

func (s stores) openRedis(ctx context.Context, log *slog.Logger) (redis.UniversalClient, error) {
	client, err := s.Open(log)
	if err != nil {
		return nil, err
	}
	if err := redisconn.CheckMode(ctx, client); err != nil {
		_ = client.Close()
		return nil, fmt.Errorf("--redis-cluster is %t, but %w", s.RedisCluster, err)
	}
	return client, nil
}

// with opens both stores for the length of a command's work.
func (s stores) with(ctx context.Context, log *slog.Logger, command string, work func(*pgxpool.Pool, *projection.Store) error) error {
	client, err := s.openRedis(ctx, log)
	if err != nil {
		return err
	}
	defer client.Close()
	pool, err := postgres.Open(ctx, s.DatabaseURL, "read-service "+command, 1)
	if err != nil {
		return fmt.Errorf("--database-url: %w", err)
	}
	defer pool.Close()
	return work(pool, projection.New(client))
}

func main() {
	service.Main("read-service", "The balance and history API of Wonjang.", &commands{})
}
