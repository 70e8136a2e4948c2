package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"github.com/wonjang/wonjang/migrations"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/operator"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/platform/keyring"
	"github.com/wonjang/wonjang/write-service/internal/store/audittrail"
	"github.com/wonjang/wonjang/write-service/internal/store/outbox"
)

type migrateCommand struct {
	OwnerDatabaseURL string `required:"" placeholder:"URL" help:"PostgreSQL, as the owner of the database."`
}

func (c migrateCommand) Run(ctx context.Context, log *slog.Logger) error {
	applied, err := migrations.Up(ctx, c.OwnerDatabaseURL)
	if err != nil {
		return err
	}
	log.InfoContext(ctx, "the schema is up to date", "applied", applied)
	return nil
}

type initCommand struct {
	databaseFlags
	KeysDir  string `required:"" type:"path" placeholder:"DIR" help:"Where the keys are kept."`
	Operator string `placeholder:"NAME" help:"The operator to create, whose token is printed once. Without it, only keys are made."`
	tokenFlags
}

func (c initCommand) Run(ctx context.Context) error {
	if err := operator.CheckName(c.Operator); err != nil && c.Operator != "" {
		return fmt.Errorf("--operator %w", err)
	}
	if err := c.checkTokenLifetime(); err != nil {
		return err
	}
	pool, err := postgres.Open(ctx, c.DatabaseURL, "write-service init", 1)
	if err != nil {
		return err
	}
	defer pool.Close()
	keys, err := keyring.Create(c.KeysDir)
	if err != nil {
		return fmt.Errorf("--keys-dir: %w", err)
	}
	if c.Operator == "" {
		return nil
	}
	roster := operator.Roster{Pool: pool, Trail: audittrail.Under(keys.Audit), TokenLifetime: c.OperatorTokenLifetime}
	act := audit.BySystem("init").Does("operator.add", audit.On(id.New[id.Operator]()))
	_, token, err := roster.Add(ctx, act, c.Operator, operator.Roles)
	if err != nil {
		return fmt.Errorf("create operator %s: %w", c.Operator, err)
	}
	_, err = fmt.Println(token)
	return err
}

type newEpochCommand struct {
	databaseFlags
	Partitions int `placeholder:"N" help:"Also change the number of partitions, 1 to 1024. The relay grows the topic."`
}

func (c newEpochCommand) Run(ctx context.Context, log *slog.Logger) error {
	if c.Partitions < 0 || c.Partitions > 1024 {
		return errors.New("--partitions must be from 1 to 1024")
	}
	pool, err := postgres.Open(ctx, c.DatabaseURL, "write-service new-epoch", 1)
	if err != nil {
		return err
	}
	defer pool.Close()
	epoch, err := outbox.NewEpoch(ctx, pool, c.Partitions)
	if err != nil {
		return err
	}
	log.InfoContext(ctx, "a new epoch has begun", "epoch", epoch)
	return nil
}
