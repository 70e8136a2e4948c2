// Command read-service answers for balances and history, from Redis when that
// is fresh and from the ledger when it is not.
package main

import (
	"context"
	"fmt"
	"log/slog"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/read-service/internal/projection"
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
	DatabaseURL string `required:"" placeholder:"URL" help:"PostgreSQL, as a member of wonjang_reader."`
	RedisURL    string `default:"redis://127.0.0.1:6379" help:"Redis, with no eviction."`
}

// with opens both stores for the length of a command's work.
func (s stores) with(ctx context.Context, log *slog.Logger, command string, work func(*pgxpool.Pool, *projection.Store) error) error {
	store, err := projection.Open(s.RedisURL, log)
	if err != nil {
		return fmt.Errorf("--redis-url: %w", err)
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
