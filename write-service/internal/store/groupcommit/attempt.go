package groupcommit

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/store/audittrail"
	"github.com/wonjang/wonjang/write-service/internal/store/outbox"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

// attemptBudget only frees a lane from a connection that has silently died. It
// is no caller's deadline, and outlasts them all: an expiring context cancels
// the wait for a synchronous standby, and so the outcome of every command in the batch is unknown.
const attemptBudget = 30 * time.Second

// SQLSTATE codes.
const (
	deadlockDetected = "40P01"
	lockNotAvailable = "55P03"
	readOnly         = "25006"
)

// bug is a failure of this program's own code.
type bug struct{ error }

// answer is what a command returned.
type answer struct {
	result  any
	refusal error
}

// attempt runs a batch in one transaction, and returns each command's answer.
func (c *Committer) attempt(calls []*call, decided startNext) (answers []answer, err error) {
	err = c.inTransaction(func(ctx context.Context, conn *pgxpool.Conn) (err error) {
		defer catchPanic(&err)
		started := time.Now()
		b, err := lock(ctx, conn, calls)
		waited := time.Since(started)
		lockSeconds.Observe(waited.Seconds())
		if err != nil {
			return c.notCommitted(err)
		}
		defer c.announce(b)()
		if waited > slowLocks {
			c.logHottest(b, calls)
		}
		if answers, err = decide(b, calls); err != nil {
			return bug{err}
		}
		decided(func(t *task) bool { return clashes(b, t) })
		statements, err := writes(b, c.trail)
		if err != nil {
			return bug{err}
		}
		if statements.Len() == 0 {
			postgres.QueueConfirmation(statements) // the answers tell of what was read, and only a write waits for the standby
		}
		committed := c.Observe(statements)
		statements.Queue("COMMIT")
		switch err := conn.SendBatch(ctx, statements).Close(); {
		case err == nil:
			committed()
			return nil
		case rolledBack(err):
			return c.notCommitted(err)
		default:
			return fmt.Errorf("%w: %w", problem.ErrOutcomeUnknown, err)
		}
	})
	return answers, err
}

// inTransaction lends a connection to work that sends its own BEGIN and COMMIT,
// which saves two round trips. It rolls back whatever the work left open.
func (c *Committer) inTransaction(work func(context.Context, *pgxpool.Conn) error) error {
	ctx, cancel := context.WithTimeout(context.Background(), attemptBudget)
	defer cancel()
	conn, err := c.pool.Acquire(ctx)
	if err != nil {
		return c.notCommitted(err)
	}
	defer conn.Release() // closes a connection that is still in a transaction
	err = work(ctx, conn)
	if conn.Conn().PgConn().TxStatus() != 'I' {
		_, _ = conn.Exec(ctx, "ROLLBACK")
	}
	return err
}

// clashes reports whether a command would wait for a book's locks. It only saves
// time: the locks themselves keep two batches apart.
func clashes(b *book.Book, t *task) bool {
	defer catchPanic(new(error)) // it will panic again in its own batch, and be failed there
	return b.Count(t.need, tables.Locked) > 0
}

// catchPanic keeps one command's panic from ending the process, and with it every
// request in flight.
func catchPanic(err *error) {
	if panicked := recover(); panicked != nil {
		*err = bug{fmt.Errorf("a command panicked: %v\n%s", panicked, debug.Stack())}
	}
}

func decide(b *book.Book, calls []*call) ([]answer, error) {
	answers := make([]answer, len(calls))
	for i, call := range calls {
		b.Traceparent = call.In.traceparent
		result, err := call.In.decide(b)
		if err != nil && problem.CodeOf(err) == "" {
			return nil, err
		}
		answers[i] = answer{result, err}
	}
	return answers, nil
}

// writes returns the statements that store a book's changes, with their events and audit records.
func writes(b *book.Book, trail audittrail.Trail) (*pgx.Batch, error) {
	pipeline := &pgx.Batch{}
	if err := outbox.Append(pipeline, b); err != nil {
		return nil, err
	}
	transactions := b.Transactions()
	records, err := trail.Prepare(b.Now, b.Audit(), transactions)
	if err != nil {
		return nil, err
	}
	tables.QueueTransactions(pipeline, transactions, records.Carried) // first, as open_next_period locks them
	records.QueueTheRest(pipeline)
	tables.QueueWrites(pipeline, b)
	return pipeline, nil
}

// rolledBack reports whether a failed write certainly did not commit. An ERROR
// aborts the transaction. A FATAL, like a broken connection, can come after it
// has committed.
func rolledBack(err error) bool {
	if sent, ok := errors.AsType[*pgconn.PgError](err); ok {
		return sent.SeverityUnlocalized == "ERROR"
	}
	return pgconn.SafeToRetry(err) || badValue(err)
}

// badValue reports whether pgx could not scan a row, or could not encode an
// argument and so sent none of the batch. Only the text tells the latter from a
// connection that broke while statements were being prepared.
func badValue(err error) bool {
	_, unreadable := errors.AsType[pgx.ScanArgError](err)
	unsent, ok := errors.AsType[pgx.ErrPreprocessingBatch](err)
	return unreadable || ok && strings.HasPrefix(unsent.Error(), "error preprocessing batch (build)")
}

// notCommitted describes a failure that left nothing behind.
func (c *Committer) notCommitted(err error) error {
	if postgres.Faulty(err) {
		return err
	}
	if badValue(err) {
		return bug{err}
	}
	if postgres.Code(err) == readOnly {
		c.pool.Reset() // the server is now a standby, and only a new connection looks for the primary
	}
	return fmt.Errorf("%w: %w", errTryAgain, err)
}

func isLockFailure(err error) bool {
	code := postgres.Code(err)
	return code == lockNotAvailable || code == deadlockDetected
}
