package postgres

import (
	"context"
	"errors"
	"strconv"
	"sync"

	"github.com/jackc/pgx/v5/pgconn"
)

// A standby gives no row. The timeline is found as in the schema's server_timeline.
const describePrimary = `
	SELECT (pg_control_system()).system_identifier,
	       greatest((pg_control_recovery()).min_recovery_end_timeline, (pg_control_checkpoint()).timeline_id),
	       current_setting('synchronous_standby_names') <> '' AND NOT EXISTS (SELECT FROM pg_stat_replication)
	WHERE NOT pg_is_in_recovery()`

var (
	errNoStandby = errors.New("this primary needs a synchronous standby and has none, so another may have taken its place")
	errReplaced  = errors.New("this primary is on an older timeline than the last, so another has taken its place")
)

// primaries remembers the newest timeline on which a process has seen a primary. Each promotion starts one.
type primaries struct {
	mu sync.Mutex
	// newest is by the cluster's system identifier, because pg_upgrade makes a new cluster that starts again at timeline 1.
	newest map[string]timeline
}

type timeline struct {
	number   int
	replaced chan struct{} // closed when a later one is seen
}

// check returns an error for a primary that looks as if it has been replaced, since it would keep writers waiting
// and show readers the past. Any other primary comes with a channel that closes when it is replaced, and a standby with nil.
func (p *primaries) check(ctx context.Context, conn *pgconn.PgConn) (replaced chan struct{}, err error) {
	result := conn.ExecParams(ctx, describePrimary, nil, nil, nil, nil).Read()
	if result.Err != nil || len(result.Rows) == 0 {
		return nil, result.Err
	}
	row := result.Rows[0]
	number, err := strconv.Atoi(string(row[1]))
	if err != nil {
		return nil, err
	}
	newest := p.note(string(row[0]), number)
	switch lacksStandby := string(row[2]) == "t"; {
	case number < newest.number:
		return nil, errReplaced
	case lacksStandby:
		return nil, errNoStandby
	}
	return newest.replaced, nil
}

// note records that a cluster has a primary on a timeline, and returns its newest.
func (p *primaries) note(cluster string, number int) timeline {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.newest == nil {
		p.newest = map[string]timeline{}
	}
	last, known := p.newest[cluster]
	if known && number <= last.number {
		return last
	}
	if known {
		close(last.replaced)
	}
	p.newest[cluster] = timeline{number, make(chan struct{})}
	return p.newest[cluster]
}

const replacedKey = "wonjang.replaced"

// refuseOldPrimary makes pgx try the URL's next host in place of an old primary. It also cuts a connection
// once its primary is replaced: that server may still take commits, or may never answer a statement in progress.
func (p *primaries) refuseOldPrimary(then pgconn.ValidateConnectFunc) pgconn.ValidateConnectFunc {
	return func(ctx context.Context, conn *pgconn.PgConn) error {
		replaced, err := p.check(ctx, conn)
		if err == nil && then != nil {
			err = then(ctx, conn)
		}
		if err != nil || replaced == nil {
			return err
		}
		conn.CustomData()[replacedKey] = replaced
		socket, closed := conn.Conn(), conn.CleanupDone()
		go func() {
			select {
			case <-replaced:
				_ = socket.Close()
			case <-closed:
			}
		}()
		return nil
	}
}

// isReplaced reports whether a connection leads to a primary that has been replaced.
func isReplaced(conn *pgconn.PgConn) bool {
	replaced, _ := conn.CustomData()[replacedKey].(chan struct{})
	select {
	case <-replaced:
		return true
	default:
		return false
	}
}
