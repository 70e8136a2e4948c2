package postgres

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5/pgconn"
)

const isAlone = `SELECT NOT pg_is_in_recovery() AND current_setting('synchronous_standby_names') <> '' AND NOT EXISTS (SELECT FROM pg_stat_replication)`

var errAlone = errors.New("this primary needs a synchronous standby and has none, so another may have taken its place")

// unlessDeposed refuses a primary that its standbys have left, and so goes on to
// the URL's next host. An old primary that starts again looks just like that. It
// could finish no commit, but it would keep writers waiting, and show readers the past.
func unlessDeposed(then pgconn.ValidateConnectFunc) pgconn.ValidateConnectFunc {
	return func(ctx context.Context, conn *pgconn.PgConn) error {
		switch result := conn.ExecParams(ctx, isAlone, nil, nil, nil, nil).Read(); {
		case result.Err != nil:
			return result.Err
		case string(result.Rows[0][0]) == "t":
			return errAlone
		case then != nil:
			return then(ctx, conn)
		}
		return nil
	}
}
