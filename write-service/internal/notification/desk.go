package notification

import (
	"context"
	_ "embed"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/audit"
)

const resentAtOnce = 1000

var (
	errNotDead   = problem.New(problem.Conflict, "not_dead_letter", "This notification is pending or delivered, so there is nothing to resend.")
	errQueueFull = problem.New(problem.Conflict, "queue_full", "Too many notifications are pending. Try again when the push gateway has taken them.")
)

//go:embed sql/revive.sql
var reviveSQL string

// Many is the audit object of an act on many notifications. Each of their
// transfers gets a record of its own too, for its timeline.
var Many = audit.Object{Type: "ntf"}

// Desk is where operators have notifications sent. It only queues them, so the
// operator API needs neither the gateway nor its secret.
type Desk struct {
	Pool  *pgxpool.Pool
	Trail audit.Trail
}

// Resend gives a dead letter a whole set of tries again, under the same id.
func (d Desk) Resend(ctx context.Context, act audit.Act, letter ID) (resent Record, err error) {
	err = pgx.BeginFunc(ctx, d.Pool, func(tx pgx.Tx) error {
		revived, err := tx.Exec(ctx, `
			UPDATE notification_queue SET due_at = now(), changed_at = now(), tries = 0
			WHERE transfer_id = $1 AND kind = $2 AND due_at IS NULL`, letter.About, letter.Kind)
		if err != nil {
			return err
		}
		records, err := Of(ctx, tx, letter.About)
		at := slices.IndexFunc(records, func(r Record) bool { return r.ID == letter })
		switch {
		case err != nil:
			return err
		case at < 0:
			return problem.Missing("notification")
		case revived.RowsAffected() == 0:
			return errNotDead
		}
		resent = records[at]
		return d.Trail.Write(ctx, tx, clock.Now(), doneTo(act, letter))
	})
	return resent, postgres.Explain(err)
}

// ResendOldest resends up to a thousand dead letters, and returns how many.
func (d Desk) ResendOldest(ctx context.Context, act audit.Act) (int, error) {
	return d.queueMany(ctx, act, func(tx pgx.Tx) ([]ID, error) {
		return postgres.All(ctx, tx, pgx.RowToStructByPos[ID], reviveSQL, resentAtOnce)
	})
}

// SendMissing queues what a check finds, and returns its findings.
func (d Desk) SendMissing(ctx context.Context, act audit.Act, window Window, examine int) (found Findings, err error) {
	_, err = d.queueMany(ctx, act, func(tx pgx.Tx) (queued []ID, err error) {
		if found, err = Check(ctx, tx, window, examine); err != nil {
			return nil, err
		}
		for _, n := range found.Missing {
			queued = append(queued, n.ID)
		}
		return queued, queue{tx}.add(ctx, found.Missing)
	})
	return found, err
}

// queueMany commits a change with its audit records, unless the queue is long already.
func (d Desk) queueMany(ctx context.Context, act audit.Act, change func(pgx.Tx) ([]ID, error)) (int, error) {
	var queued []ID
	err := pgx.BeginFunc(ctx, d.Pool, func(tx pgx.Tx) error {
		pending, _, err := queue{tx}.count(ctx)
		if err != nil {
			return err
		}
		if pending >= longQueue {
			return errQueueFull
		}
		if queued, err = change(tx); err != nil {
			return err
		}
		records := []audit.Event{act.Allowed(map[string]int{"count": len(queued)})}
		for _, each := range queued {
			records = append(records, doneTo(act, each))
		}
		return d.Trail.Write(ctx, tx, clock.Now(), records...)
	})
	return len(queued), postgres.Explain(err)
}

func doneTo(act audit.Act, notification ID) audit.Event {
	return act.Does(act.Action, notification.Object()).Allowed(map[string]ID{"notification_id": notification})
}
