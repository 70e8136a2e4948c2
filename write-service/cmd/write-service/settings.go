package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/keyring"
	"github.com/wonjang/wonjang/write-service/internal/seal"
	"github.com/wonjang/wonjang/write-service/internal/verification"
)

// database is the setting of the commands that run as the service itself.
type database struct {
	DatabaseURL string `required:"" placeholder:"URL" help:"PostgreSQL, as a member of wonjang_writer."`
}

// keyed is the settings of the commands that read the ledger with the service's keys.
type keyed struct {
	database
	KeysDir string `required:"" type:"path" placeholder:"DIR" help:"The folder of keys that init made."`
}

func (k keyed) loadKeys() (keyring.Keys, error) {
	keys, err := keyring.Load(k.KeysDir)
	if err != nil {
		return keys, fmt.Errorf("--keys-dir: %w (`write-service init` creates the keys)", err)
	}
	return keys, nil
}

func (k keyed) open(ctx context.Context, command string) (*pgxpool.Pool, keyring.Keys, error) {
	keys, err := k.loadKeys()
	if err != nil {
		return nil, keys, err
	}
	pool, err := postgres.Open(ctx, k.DatabaseURL, "write-service "+command, 1)
	return pool, keys, err
}

// copies is the setting of the commands that keep checkpoints, or check them.
type copies struct {
	CheckpointsDir string `placeholder:"DIR" help:"Where workers keep a copy of each checkpoint, out of the database's reach. They all share one folder."`
}

const noCopies = "there is no --checkpoints-dir, so deleting the newest checkpoints with their rows would go unseen"

func (c copies) verifier(pool *pgxpool.Pool, keys keyring.Keys) verification.Verifier {
	return verification.Verifier{Pool: pool, Trail: audit.NewTrail(keys.Audit), Key: keys.SealPublic(), Folder: seal.Folder(c.CheckpointsDir)}
}

// prepareCopies makes the folder, for a worker.
func (c copies) prepareCopies(log *slog.Logger) error {
	if c.CheckpointsDir == "" {
		log.Warn(noCopies)
	} else if err := os.MkdirAll(c.CheckpointsDir, 0o750); err != nil {
		return fmt.Errorf("--checkpoints-dir: %w", err)
	}
	return nil
}

// checkCopies accepts a folder that the database can be held to.
func (c copies) checkCopies(ctx context.Context, pool *pgxpool.Pool) error {
	var onStandby bool
	if err := pool.QueryRow(ctx, `SELECT pg_is_in_recovery() FROM ledger_state WHERE only_row`).Scan(&onStandby); err != nil {
		return fmt.Errorf("reach the ledger: %w", err)
	}
	if c.CheckpointsDir == "" {
		fmt.Println("Note: " + noCopies + ".")
		return nil
	}
	if onStandby {
		return errors.New("the database is a standby, and may not have the newest checkpoints yet: verify the primary, or leave out --checkpoints-dir")
	}
	if _, err := os.ReadDir(c.CheckpointsDir); err != nil {
		return fmt.Errorf("--checkpoints-dir: %w", err)
	}
	return nil
}
