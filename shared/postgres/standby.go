package postgres

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/problem"
)

// A commit is on the primary's disk before it waits for a synchronous standby. If that
// wait is cancelled, its backend is ended or the server restarts, everyone can see the
// commit although a fail-over would lose it. So no writer may take it for a success, and
// no reader may pass on what it saw until a later commit has been confirmed.

// confirmation makes its transaction one that waits for the standby, which receives
// commits in order, and so then has all that the transaction could see. It changes no
// table, and any role may run it. With no standby to wait for, it does nothing.
const confirmation = `
	SELECT pg_logical_emit_message(true, 'wonjang', '')
	WHERE current_setting('synchronous_standby_names') <> '' AND NOT pg_is_in_recovery()`

const resolutionUnknown = "08007" // SQLSTATE

// waitCancelled is an error message in PostgreSQL's wire format. See failCancelledWaits.
var waitCancelled, _ = (&pgproto3.ErrorResponse{
	Severity: "FATAL", SeverityUnlocalized: "FATAL", Code: resolutionUnknown,
	Message: "a commit's wait for the synchronous standby was cancelled",
}).Encode(nil)

// QueueConfirmation ends a batch that only reads. The batch then succeeds only once a
// synchronous standby has what it read, at no further round trip.
func QueueConfirmation(reads *pgx.Batch) { reads.Queue(confirmation) }

// Confirm returns once a synchronous standby has all that could be read before the call.
func Confirm(ctx context.Context, pool *pgxpool.Pool) error {
	if _, err := pool.Exec(ctx, confirmation); err != nil {
		return fmt.Errorf("%w: wait for the synchronous standby: %w", problem.ErrUnavailable, err)
	}
	return nil
}

// failCancelledWaits turns a cancelled wait into an error, for whichever statement
// committed. PostgreSQL only warns of it, and then reports success.
func failCancelledWaits(config *pgconn.Config) {
	config.RuntimeParams["client_min_messages"] = "warning" // whatever the server or the URL says
	config.OnNotice = func(conn *pgconn.PgConn, notice *pgconn.Notice) {
		// The warning has no SQLSTATE of its own, and its text is translated.
		if notice.SeverityUnlocalized == "WARNING" && notice.Routine == "SyncRepWaitForLSN" {
			// A handler cannot return an error, and the message that reports success may be in the
			// buffer already. So the connection is given one last message to read instead.
			*conn.Frontend() = *pgproto3.NewFrontend(bytes.NewReader(waitCancelled), conn.Conn())
		}
	}
}

// Unanswered reports whether a statement was sent and its result never came, so that
// it may have committed.
func Unanswered(err error) bool {
	if _, unconnected := errors.AsType[*pgconn.ConnectError](err); unconnected || pgconn.SafeToRetry(err) {
		return false
	}
	if sent, ok := errors.AsType[*pgconn.PgError](err); ok {
		return sent.SeverityUnlocalized != "ERROR" // only a plain ERROR is sure to have rolled back
	}
	_, broken := errors.AsType[*net.OpError](err)
	return broken || pgconn.Timeout(err) || errors.Is(err, pgconn.ErrConnClosed) || errors.Is(err, io.ErrUnexpectedEOF)
}
