package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/rotation"
	"github.com/wonjang/wonjang/write-service/internal/platform/keyring"
	"github.com/wonjang/wonjang/write-service/internal/proof/seal"
	"github.com/wonjang/wonjang/write-service/internal/proof/verification"
	"github.com/wonjang/wonjang/write-service/internal/store/audittrail"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

// databaseFlags is for the commands that connect with the service's own login.
type databaseFlags struct {
	DatabaseURL string `required:"" placeholder:"URL" help:"PostgreSQL, as a member of wonjang_writer."`
}

// keyFlags is for the commands that also need the service's keys.
type keyFlags struct {
	databaseFlags
	KeysDir string `required:"" type:"path" placeholder:"DIR" help:"The folder of keys that init made."`
}

func (k keyFlags) loadKeys() (keyring.Keys, error) {
	keys, err := keyring.Load(k.KeysDir)
	if err != nil {
		return keys, fmt.Errorf("--keys-dir: %w (`write-service init` creates the keys)", err)
	}
	return keys, nil
}

// open loads the keys, and opens a pool of one connection for a command other than serve.
func (k keyFlags) open(ctx context.Context, command string) (*pgxpool.Pool, keyring.Keys, error) {
	return k.openPool(ctx, command, 1)
}

func (k keyFlags) openPool(ctx context.Context, command string, size int32) (*pgxpool.Pool, keyring.Keys, error) {
	keys, err := k.loadKeys()
	if err != nil {
		return nil, keys, err
	}
	for _, file := range keys.Files() { // a verification or an export may outlast a rotation
		go file.Watch(ctx, slog.Default())
	}
	pools := postgres.Pools{Admit: (&rotation.CopyCheck{Files: keys.Files()}).Admit}
	pool := pools.Open(ctx, "--database-url", k.DatabaseURL, "write-service "+command, size)
	return pool, keys, pools.Err()
}

// checkpointFlags is for the commands that copy checkpoints to a folder, or check against those copies.
type checkpointFlags struct {
	CheckpointsDir string `placeholder:"DIR" help:"Where workers keep a copy of each checkpoint, out of the database's reach. They all share one folder."`
}

const noCheckpointsDir = "there is no --checkpoints-dir, so deleting the newest checkpoints with their rows would go unseen"

func (c checkpointFlags) verifier(pool *pgxpool.Pool, keys keyring.Keys) verification.Verifier {
	return verification.Verifier{Pool: pool, Trail: audittrail.Under(keys.Audit), Keys: keys.Seal, Folder: seal.Folder(c.CheckpointsDir)}
}

// createCheckpointsDir makes the folder for a worker, or warns that there is none.
func (c checkpointFlags) createCheckpointsDir(log *slog.Logger) error {
	if c.CheckpointsDir == "" {
		log.Warn(noCheckpointsDir)
	} else if err := os.MkdirAll(c.CheckpointsDir, 0o750); err != nil {
		return fmt.Errorf("--checkpoints-dir: %w", err)
	}
	return nil
}

// checkCheckpointsDir fails unless the database can be compared with the folder.
func (c checkpointFlags) checkCheckpointsDir(ctx context.Context, pool *pgxpool.Pool) error {
	onStandby, err := queries.On(pool).IsStandby(ctx)
	if err != nil {
		return fmt.Errorf("reach the ledger: %w", err)
	}
	if c.CheckpointsDir == "" {
		fmt.Println("Note: " + noCheckpointsDir + ".")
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
