package sandbox

import (
	"context"
	"fmt"
	"io"

	"github.com/wonjang/wonjang/deploy/internal/server"
	"github.com/wonjang/wonjang/deploy/internal/toolbox"
)

// ReplacePostgres stops the database server and starts a brand new one, with the
// roles and the empty database that a dump needs. A service that starts from now on uses it.
func (b *Bank) ReplacePostgres(ctx context.Context) error {
	b.Postgres.Stop()
	name := fmt.Sprint("postgres-", len(b.Parts()))
	fresh, err := server.NewPostgres(ctx, toolbox.Toolbox{Dir: b.ToolsDir, Progress: io.Discard}, b.path(name), b.logPath(name))
	if err != nil {
		return err
	}
	b.mu.Lock()
	b.Postgres, b.databases, b.parts = fresh, nil, append([]*Part{fresh.Part}, b.parts...)
	b.mu.Unlock()
	if err := fresh.Start(ctx); err != nil {
		return err
	}
	if err := fresh.Exec(ctx, "postgres", `CREATE ROLE wonjang_writer; CREATE ROLE wonjang_reader`); err != nil {
		return err
	}
	if err := fresh.EnsureUsers(ctx); err != nil {
		return err
	}
	return fresh.EnsureDatabase(ctx, database)
}
