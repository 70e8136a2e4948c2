package keyfile

import (
	"context"
	"fmt"
	"hash/crc32"
	"log/slog"
	"os"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/telemetry"
	"github.com/wonjang/wonjang/shared/wait"
)

// A process says which rings it has loaded by holding a shared advisory lock for each, whose
// two numbers stand for the file's name and its contents. A lock needs no right to write, which
// the read service lacks. It stays while its process is paused, and goes when that ends.

const (
	holdEvery  = 500 * time.Millisecond
	holdBudget = 5 * time.Second
	// ReconnectsWithin is how long a process may go unseen after PostgreSQL has come back.
	ReconnectsWithin = 3 * time.Second
)

func number(text string) int32 { return int32(crc32.ChecksumIEEE([]byte(text)) >> 1) }

func (f *File) lockClass() int32 { return number("keys of " + f.Name) }

// version is the same for a file of private keys and for its public halves.
func (r Ring) version() int32 {
	var text []byte
	for _, key := range r.Keys {
		text = fmt.Appendln(text, key.ID, key.State, key.Last)
	}
	return number(string(text))
}

// Holder follows a process's files of keys, and shows in the ledger's database what it has loaded.
type Holder struct {
	Pool  *pgxpool.Pool // of its own, since it keeps a connection
	Files []*File
	Log   *slog.Logger
}

// Run goes on until ctx ends.
func (h Holder) Run(ctx context.Context) error {
	for _, file := range h.Files {
		go file.Watch(ctx, h.Log)
	}
	outage := telemetry.NewOutage(h.Log, "showing which keys are loaded")
	for ; ctx.Err() == nil; wait.For(ctx, holdEvery) {
		outage.Note(ctx, h.Pool.AcquireFunc(ctx, func(conn *pgxpool.Conn) error {
			defer conn.Conn().Close(ctx) // so that no lock goes back to the pool
			return h.hold(ctx, conn.Conn(), outage)
		}))
	}
	return nil
}

func (h Holder) hold(ctx context.Context, conn *pgx.Conn, outage *telemetry.Outage) error {
	host, _ := os.Hostname()
	// The timeout frees the locks of a machine that has vanished without closing its connection.
	batch, held := &pgx.Batch{}, map[*File]int32{}
	batch.Queue(`SELECT set_config('idle_session_timeout', '2min', false),
		set_config('application_name', current_setting('application_name') || $1, false)`, fmt.Sprintf(" %d@%s", os.Getpid(), host))
	for ; ctx.Err() == nil; wait.For(ctx, holdEvery) {
		for _, file := range h.Files {
			version := file.Ring().version()
			before, holding := held[file]
			if holding && before == version {
				continue
			}
			batch.Queue(`SELECT pg_advisory_lock_shared($1::int, $2::int)`, file.lockClass(), version)
			if held[file] = version; holding {
				batch.Queue(`SELECT pg_advisory_unlock_shared($1::int, $2::int)`, file.lockClass(), before)
			}
		}
		batch.Queue(`SELECT`) // finds out whether the connection has broken
		sending, cancel := context.WithTimeout(ctx, holdBudget)
		err := conn.SendBatch(sending, batch).Close()
		cancel()
		if err != nil {
			return err
		}
		outage.Note(ctx, nil)
		batch = &pgx.Batch{}
	}
	return nil
}

// Holding is a running process that has keys of one name.
type Holding struct {
	Process string
	Same    bool // it has loaded just what the file holds
}

// Holders returns the running processes that have keys of f's name.
func (f *File) Holders(ctx context.Context, db postgres.Querier) ([]Holding, error) {
	return postgres.All(ctx, db, pgx.RowToStructByPos[Holding], `
		SELECT a.application_name, bool_and(l.objid::bigint = $2)
		FROM pg_locks l JOIN pg_stat_activity a ON a.pid = l.pid AND a.datid = l.database
		WHERE l.locktype = 'advisory' AND l.objsubid = 2 AND l.classid::bigint = $1 AND a.datname = current_database()
		GROUP BY a.pid, a.application_name ORDER BY 1`, int64(f.lockClass()), int64(f.Ring().version()))
}
