package sandbox

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/wonjang/wonjang/deploy/internal/server"
)

// Postgres is one of the bank's database servers.
type Postgres = server.Postgres

// BackUp takes a base backup of the primary, as a part that is not started. A
// service that starts from now on looks for the primary among all the servers.
func (b *Bank) BackUp(ctx context.Context) (*Postgres, error) {
	name := fmt.Sprint("postgres-", len(b.Parts()))
	backup, err := b.Postgres.BackUp(ctx, name, b.path(name), b.logPath(name))
	if err != nil {
		return nil, err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.databases == nil {
		b.databases = []*Postgres{b.Postgres}
	}
	b.databases, b.parts = append(b.databases, backup), append([]*Part{backup.Part}, b.parts...)
	return backup, nil
}

// AddStandby starts a standby of the primary. If it is synchronous, every commit
// from then on waits for it.
func (b *Bank) AddStandby(ctx context.Context, synchronous bool) (*Postgres, error) {
	standby, err := b.BackUp(ctx)
	if err != nil {
		return nil, err
	}
	if err := standby.Follow(b.Postgres); err != nil {
		return nil, err
	}
	if err := standby.Start(ctx); err != nil {
		return nil, err
	}
	if err := b.awaitStandby(ctx, "async"); err != nil || !synchronous {
		return standby, err
	}
	for _, sql := range []string{`ALTER SYSTEM SET synchronous_standby_names = ` + server.StandbyName, `SELECT pg_reload_conf()`} {
		if err := b.Postgres.Exec(ctx, database, sql); err != nil {
			return nil, err
		}
	}
	return standby, b.awaitStandby(ctx, "sync")
}

func (b *Bank) awaitStandby(ctx context.Context, state string) error {
	_, err := backoff.Retry(ctx, func() (struct{}, error) {
		return struct{}{}, b.Postgres.Exec(ctx, database, `DO $$ BEGIN
			ASSERT EXISTS (SELECT FROM pg_stat_replication WHERE state = 'streaming' AND sync_state = '`+state+`'), 'no standby is streaming'; END $$`)
	}, backoff.WithBackOff(backoff.NewConstantBackOff(50*time.Millisecond)), backoff.WithMaxElapsedTime(time.Minute))
	return err
}

// WriterURL is the write service's connection string for one server.
func WriterURL(p *Postgres) string { return p.URL(server.Writer, database) }

// ReaderURL is the read service's connection string for one server.
func ReaderURL(p *Postgres) string { return p.URL(server.Reader, database) }

// serviceURL names the servers oldest first, so an old primary is the first to be tried.
func (b *Bank) serviceURL(user string) string {
	b.mu.Lock()
	defer b.mu.Unlock()
	url := b.Postgres.URL(user, database)
	if b.databases == nil {
		return url
	}
	var hosts []string
	for _, p := range b.databases {
		hosts = append(hosts, p.Address)
	}
	return strings.Replace(url, b.Postgres.Address, strings.Join(hosts, ","), 1) + "&target_session_attrs=primary"
}
