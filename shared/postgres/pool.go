// Package postgres opens connection pools with the settings that keep one
// stuck client from stopping the bank.
package postgres

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

var settings = map[string]string{
	// A paused process must not keep its locks.
	"idle_in_transaction_session_timeout": "3s",
	"lock_timeout":                        "250ms",
	// Whatever the server's defaults are, a commit is durable, and a later
	// statement sees a rival's commit.
	"synchronous_commit":            "on",
	"default_transaction_isolation": "read committed",
	// Every statement on the request path finds its rows by key. A plan that was
	// prepared while a table was small would otherwise go on scanning it.
	"plan_cache_mode":  "force_generic_plan",
	"enable_seqscan":   "off",
	"enable_hashjoin":  "off",
	"enable_mergejoin": "off",
	"enable_memoize":   "off",
	"jit":              "off",
}

// Open returns a pool of at most size connections, shown as name in
// pg_stat_activity. It connects on first use, so a service can start while
// PostgreSQL is down.
func Open(ctx context.Context, url, name string, size int32) (*pgxpool.Pool, error) {
	return new(Pools).open(ctx, url, name, size)
}

func parse(url, name string) (*pgxpool.Config, error) {
	config, err := pgxpool.ParseConfig(url)
	if unread, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("the database URL needs a file that cannot be read: %w", unread)
	} else if err != nil {
		// The parser's own message can quote the password.
		return nil, errors.New("the database URL is not valid: write it as postgres://user:password@host:port/database")
	}
	config.ConnConfig.ConnectTimeout = 3 * time.Second
	config.ConnConfig.RuntimeParams["application_name"] = name
	return config, nil
}

func (p *Pools) open(ctx context.Context, url, name string, size int32) (*pgxpool.Pool, error) {
	config, err := parse(url, name)
	if err != nil {
		return nil, err
	}
	config.MaxConns = size
	maps.Copy(config.ConnConfig.RuntimeParams, settings)
	failCancelledWaits(&config.ConnConfig.Config)
	p.Disk.watchErrors(&config.ConnConfig.Config)
	config.PrepareConn = func(ctx context.Context, conn *pgx.Conn) (lend bool, err error) {
		noteUse(ctx)
		return !isReplaced(conn.PgConn()), nil
	}
	config.BeforeConnect = func(_ context.Context, config *pgx.ConnConfig) error {
		renewCertificates(url, config)
		p.tryPrimaryFirst(url, config)
		return nil
	}
	config.ConnConfig.ValidateConnect = p.primaries.refuseOldPrimary(config.ConnConfig.ValidateConnect)
	config.AfterConnect = func(ctx context.Context, conn *pgx.Conn) error {
		encodeArrays(conn.TypeMap())
		if p.ForService {
			if err := refusePrivilegedLogin(ctx, conn); err != nil {
				return err
			}
		}
		if p.Admit != nil {
			return p.Admit(ctx, conn)
		}
		return nil
	}

	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, fmt.Errorf("open pool %s: %w", name, err)
	}
	return pool, nil
}

// Pools opens several pools, and closes them together. Its zero value is ready to use.
type Pools struct {
	// Admit, if set before a pool is opened, checks each new connection before it is used. An error refuses it.
	Admit func(context.Context, *pgx.Conn) error
	// ForService refuses every connection of a login that could rewrite the ledger.
	ForService bool
	// Disk learns from the errors of all the pools whether PostgreSQL's disk is full.
	Disk Disk

	opened    []*pgxpool.Pool
	primaries primaries
	primaryAt sync.Map // for each URL that has a lookout, the host of its primary
	err       error
}

// Open is like the function Open, with the URL of a named setting. Check Err
// before using the pool.
func (p *Pools) Open(ctx context.Context, setting, url, name string, size int32) *pgxpool.Pool {
	pool, err := p.open(ctx, url, name, size)
	if err == nil {
		p.opened = append(p.opened, pool)
	} else if p.err == nil {
		p.err = fmt.Errorf("%s: %w", setting, err)
	}
	return pool
}

// Err returns the first failure to open a pool.
func (p *Pools) Err() error { return p.err }

// Close closes every pool.
func (p *Pools) Close() {
	for _, pool := range p.opened {
		pool.Close()
	}
}

// PlanForBulk lifts, for one transaction, the planner settings that suit look-ups
// by key, for work that reads much of a table.
func PlanForBulk(ctx context.Context, tx pgx.Tx) error {
	_, err := tx.Exec(ctx, `SET LOCAL plan_cache_mode = force_custom_plan; SET LOCAL enable_seqscan = on;
		SET LOCAL enable_hashjoin = on; SET LOCAL enable_mergejoin = on; SET LOCAL max_parallel_workers_per_gather = 0`)
	return err
}
