// Package migrations holds the database schema, its roles and their grants.
// A released migration is never edited; a change is a new file in sql/.
package migrations

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"
)

const (
	// Transfers queue behind a script that waits for a table, so it waits less long than
	// they do, and tries again. A script that cannot be repeated must set its own.
	lockTimeout = "150ms"
	lockPause   = time.Second
	lockBudget  = 10 * time.Minute
)

//go:embed sql/*.sql
var files embed.FS

// Up applies the migrations that the database lacks, as its owner, and returns
// their names. Several processes may call it at once.
func Up(ctx context.Context, ownerURL string) ([]string, error) {
	scripts, err := fs.Sub(files, "sql")
	if err != nil {
		return nil, err
	}
	return up(ctx, ownerURL, scripts)
}

// Latest returns the number of the newest migration.
func Latest() int64 {
	scripts, _ := files.ReadDir("sql") // they are embedded, and come in order of name
	number, _ := goose.NumericComponent(scripts[len(scripts)-1].Name())
	return number
}

func up(ctx context.Context, ownerURL string, scripts fs.FS) (applied []string, err error) {
	config, err := pgx.ParseConfig(ownerURL)
	if unread, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("the database URL needs a file that cannot be read: %w", unread)
	} else if err != nil {
		// The parser's own message can quote the password.
		return nil, errors.New("the database URL is not valid: write it as postgres://user:password@host:port/database")
	}
	config.RuntimeParams["lock_timeout"] = lockTimeout
	if applied, err = upWithStandIns(ctx, config, scripts); err != nil {
		return nil, fmt.Errorf("migrate: %w", err)
	}
	rest, err := upTo(ctx, config, scripts, math.MaxInt64)
	if err != nil {
		return nil, fmt.Errorf("migrate: %w", err)
	}
	return append(applied, rest...), nil
}

func upTo(ctx context.Context, config *pgx.ConnConfig, scripts fs.FS, last int64) (applied []string, err error) {
	db := stdlib.OpenDB(*config)
	defer db.Close()

	locker, err := lock.NewPostgresSessionLocker(lock.WithLockTimeout(1, 600))
	if err != nil {
		return nil, err
	}
	provider, err := goose.NewProvider(goose.DialectPostgres, db, scripts, goose.WithSessionLocker(locker))
	if err != nil {
		return nil, err
	}
	progressed := time.Now() // building an index on a large table can take longer than the whole budget
	_, err = backoff.Retry(ctx, func() (struct{}, error) {
		results, err := provider.UpTo(ctx, last)
		if partial, ok := errors.AsType[*goose.PartialError](err); ok {
			results = partial.Applied
		}
		for _, result := range results {
			applied, progressed = append(applied, result.Source.Path), time.Now()
		}
		if err != nil && (!metLock(err) || time.Since(progressed) > lockBudget) {
			err = backoff.Permanent(err)
		}
		return struct{}{}, err
	}, backoff.WithBackOff(backoff.NewConstantBackOff(lockPause)), backoff.WithMaxElapsedTime(0))
	return applied, err
}

func metLock(err error) bool {
	const lockNotAvailable = "55P03"
	sent, ok := errors.AsType[*pgconn.PgError](err)
	return ok && sent.Code == lockNotAvailable
}
