package notification

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/store/audittrail"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

const resentAtOnce = 1000

var (
	errNotDead   = problem.New(problem.Conflict, "not_dead_letter", "This notification is pending, delivered or discarded, so there is nothing to resend.")
	errQueueFull = problem.New(problem.Conflict, "queue_full", "Too many notifications are pending. Try again when the push gateway has taken them.")
)

// BulkObject is the audit object of an act on many notifications. Each of their
// transfers gets a record of its own too, for its timeline.
var BulkObject = audit.Object{Type: "ntf"}

// Resender sends notifications at an operator's request. It only queues them, so the
// operator API needs neither the gateway nor its secret.
type Resender struct {
	Pool  *pgxpool.Pool
	Trail audittrail.Trail
}

// Resend gives a dead letter a whole set of tries again, under the same id.
func (r Resender) Resend(ctx context.Context, act audit.Act, deadLetter ID) (resent Record, err error) {
	err = pgx.BeginFunc(ctx, r.Pool, func(tx pgx.Tx) error {
		requeued, err := queries.On(tx).RequeueDeadLetter(ctx, deadLetter.About, string(deadLetter.Kind))
		if err != nil {
			return err
		}
		records, err := Of(ctx, tx, deadLetter.About)
		at := slices.IndexFunc(records, func(each Record) bool { return each.ID == deadLetter })
		switch {
		case err != nil:
			return err
		case at < 0:
			return problem.Missing("notification")
		case requeued == 0:
			return errNotDead
		}
		resent = records[at]
		return r.Trail.Write(ctx, tx, clock.Now(), auditRecord(act, deadLetter))
	})
	return resent, postgres.Explain(err)
}

// ResendOldest resends up to a thousand dead letters, and returns how many.
func (r Resender) ResendOldest(ctx context.Context, act audit.Act) (int, error) {
	return r.queueMany(ctx, act, func(tx pgx.Tx) (queued []ID, err error) {
		rows, err := queries.On(tx).RequeueOldestDeadLetters(ctx, resentAtOnce)
		for _, row := range rows {
			queued = append(queued, ID{row.TransferID, Kind(row.Kind)})
		}
		return queued, err
	})
}

// SendMissing queues what a check finds, and returns its findings.
func (r Resender) SendMissing(ctx context.Context, act audit.Act, window Window, examine int) (found Findings, err error) {
	_, err = r.queueMany(ctx, act, func(tx pgx.Tx) (queued []ID, err error) {
		if found, err = Check(ctx, tx, window, examine); err != nil {
			return nil, err
		}
		for _, n := range found.Missing {
			queued = append(queued, n.ID)
		}
		return queued, queue{tx}.add(ctx, bundlesOf(found.Missing, Pending), nil)
	})
	return found, err
}

// queueMany commits a change with its audit records, unless the queue is long already.
func (r Resender) queueMany(ctx context.Context, act audit.Act, change func(pgx.Tx) ([]ID, error)) (int, error) {
	var queued []ID
	err := pgx.BeginFunc(ctx, r.Pool, func(tx pgx.Tx) error {
		pending, err := queue{tx}.count(ctx)
		if err != nil {
			return err
		}
		if !pending.hasRoomFor(1) {
			return errQueueFull
		}
		if queued, err = change(tx); err != nil {
			return err
		}
		records := []audit.Event{act.Allowed(map[string]int{"count": len(queued)})}
		for _, each := range queued {
			records = append(records, auditRecord(act, each))
		}
		return r.Trail.Write(ctx, tx, clock.Now(), records...)
	})
	return len(queued), postgres.Explain(err)
}

func auditRecord(act audit.Act, notification ID) audit.Event {
	return act.Does(act.Action, notification.Object()).Allowed(map[string]ID{"notification_id": notification})
}
