package postgres

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/wait"
)

// Membership counts whether or not it is inherited, since SET ROLE needs no more. The
// ledger's tables are those that the migrations have granted to the write service.
const findExcessPrivilege = `
	SELECT format('%I %s', session_user, CASE WHEN r.rolname = session_user THEN what ELSE format('is a member of %I, which %s', r.rolname, what) END)
	FROM (
		SELECT 1, oid, 'is a superuser' FROM pg_roles WHERE rolsuper
		UNION ALL
		SELECT 2, datdba, 'owns the database' FROM pg_database WHERE datname = current_database()
		UNION ALL
		SELECT 3, relowner, format('owns the table %I', relname) FROM pg_class
		WHERE relkind IN ('r', 'p') AND to_regrole('wonjang_writer') IN (SELECT grantee FROM aclexplode(relacl))
	) AS powers (rank, holder, what) JOIN pg_roles r ON r.oid = holder
	WHERE pg_has_role(session_user, holder, 'MEMBER')
	ORDER BY rank, r.rolname <> session_user LIMIT 1`

var errPrivilegedLogin = errors.New("a service must not be able to rewrite the ledger: give it a login whose only role is wonjang_writer or wonjang_reader")

// refusePrivilegedLogin fails for a login that could drop the triggers, or change history.
func refusePrivilegedLogin(ctx context.Context, conn *pgx.Conn) error {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second) // the pool's own has no deadline
	defer cancel()
	var privilege string
	switch err := conn.QueryRow(ctx, findExcessPrivilege, pgx.QueryExecModeExec).Scan(&privilege); {
	case errors.Is(err, pgx.ErrNoRows):
		return nil
	case err != nil:
		return fmt.Errorf("check the login: %w", err)
	}
	return fmt.Errorf("the login %s, and %w", privilege, errPrivilegedLogin)
}

// CheckLogin returns a loop that waits until a pool's server can be reached, and fails if
// its login is refused for its privileges. Such a pool gives no connection in any case; this
// ends the process, with the name of the setting.
func CheckLogin(setting string, pool *pgxpool.Pool) func(context.Context) error {
	return func(ctx context.Context) error {
		for {
			err := pool.Ping(ctx)
			if errors.Is(err, errPrivilegedLogin) {
				return fmt.Errorf("%s: %w", setting, err)
			}
			if err == nil || !wait.For(ctx, time.Second) {
				return nil
			}
		}
	}
}
