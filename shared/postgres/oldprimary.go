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
	errNoStandby = errors.New("this primary needs a synchronous standby and has none, so another may have taken its place")
	errReplaced  = errors.New("this primary is on an older timeline than the last, so another has taken its place")
)

// timelines remembers the newest timeline on which a process has seen a primary. Each promotion starts one.
type timelines struct {
	mu     sync.Mutex
	newest string
}

// refuseOldPrimary refuses a server that looks like a replaced primary which has started again,
// so that pgx tries the URL's next host. Such a server would keep writers waiting, and show readers the past.
func (s *timelines) refuseOldPrimary(then pgconn.ValidateConnectFunc) pgconn.ValidateConnectFunc {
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

func (s *timelines) admit(timeline string, lacksStandby bool) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if timeline < s.newest {
		return errReplaced
	}
	if s.newest = timeline; lacksStandby {
		return errNoStandby
	}
	return nil
}
