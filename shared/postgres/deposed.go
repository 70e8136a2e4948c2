package postgres

import (
	"context"
	"errors"
	"sync"

	"github.com/jackc/pgx/v5/pgconn"
)

// A standby gives no row. A timeline is eight hexadecimal digits, which sort as text.
const describePrimary = `
	SELECT left(pg_walfile_name(pg_current_wal_lsn()), 8),
	       current_setting('synchronous_standby_names') <> '' AND NOT EXISTS (SELECT FROM pg_stat_replication)
	WHERE NOT pg_is_in_recovery()`

var (
	errAlone    = errors.New("this primary needs a synchronous standby and has none, so another may have taken its place")
	errReplaced = errors.New("this primary is on an older timeline than the last, so another has taken its place")
)

// succession is what a process knows of its database's primaries.
type succession struct {
	mu     sync.Mutex
	newest string // timeline
}

// unlessDeposed refuses what looks like an old primary that has started again, and so
// goes on to the URL's next host. It would keep writers waiting, and show readers the past.
func (s *succession) unlessDeposed(then pgconn.ValidateConnectFunc) pgconn.ValidateConnectFunc {
	return func(ctx context.Context, conn *pgconn.PgConn) error {
		result := conn.ExecParams(ctx, describePrimary, nil, nil, nil, nil).Read()
		err := result.Err
		if err == nil && len(result.Rows) > 0 {
			err = s.admit(string(result.Rows[0][0]), string(result.Rows[0][1]) == "t")
		}
		if err != nil || then == nil {
			return err
		}
		return then(ctx, conn)
	}
}

func (s *succession) admit(timeline string, alone bool) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if timeline < s.newest {
		return errReplaced
	}
	if s.newest = timeline; alone {
		return errAlone
	}
	return nil
}
