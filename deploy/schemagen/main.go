// Command schemagen writes migrations/schema.sql: the schema as it stands after every
// migration, with all that belongs to a table in one place. It starts a PostgreSQL of its
// own, migrates it, and describes what it finds. Run it from the top of the repository.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/deploy/internal/server"
	"github.com/wonjang/wonjang/deploy/internal/toolbox"
	"github.com/wonjang/wonjang/migrations"
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: schemagen FILE")
		os.Exit(2)
	}
	if err := run(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, "schemagen:", err)
		os.Exit(1)
	}
}

func run(file string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	scripts, err := readScripts(os.DirFS("migrations/sql"))
	if err != nil {
		return err
	}
	tools, err := filepath.Abs(".tools")
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "wonjang-schema-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)

	postgres, err := server.NewPostgres(ctx, toolbox.Toolbox{Dir: tools, Progress: os.Stderr},
		filepath.Join(dir, "postgres"), filepath.Join(dir, "postgres.log"), "fsync=off", "shared_buffers=16MB")
	if err != nil {
		return err
	}
	defer postgres.Stop()
	if err := postgres.Start(ctx); err != nil {
		return err
	}
	url := postgres.URL(server.Owner, "postgres")
	if _, err := migrations.Up(ctx, url); err != nil {
		return err
	}
	db, err := pgx.Connect(ctx, url)
	if err != nil {
		return err
	}
	defer db.Close(ctx)

	schema, err := describe(ctx, db, scripts)
	if err != nil {
		return err
	}
	return os.WriteFile(file, []byte(schema), 0o644) //nolint:gosec // it is source code
}
