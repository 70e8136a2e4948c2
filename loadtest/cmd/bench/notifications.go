package main

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/wonjang/wonjang/shared/wait"
)

// notifyAll restarts the write service with no cap on notifications, and waits until it has sent its backlog.
// A call has up to batch notifications, and 1 is what every gateway accepts.
func (r rig) notifyAll(ctx context.Context, batch int) error {
	if err := r.restartWithPush(ctx, "--push-rate=20000", fmt.Sprint("--push-batch=", batch)); err != nil {
		return err
	}
	return r.awaitNotified(ctx)
}

// capNotifications restarts the write service with the sandbox's own rate, at which most notifications wait in Kafka.
func (r rig) capNotifications(ctx context.Context) error { return r.restartWithPush(ctx) }

func (r rig) restartWithPush(ctx context.Context, flags ...string) error {
	service := r.bank.WriteService
	service.Stop()
	before := service.Command
	service.Command = func() *exec.Cmd {
		cmd := before()
		cmd.Args = append(slices.DeleteFunc(cmd.Args, func(arg string) bool { return strings.HasPrefix(arg, "--push-") }), flags...)
		return cmd
	}
	return service.Start(ctx)
}

// awaitNotified waits until the gateway has accepted the notifications of everything that has been committed.
func (r rig) awaitNotified(ctx context.Context) error {
	if err := r.awaitQuiet(ctx); err != nil {
		return err
	}
	var published int64
	if err := r.ledger.QueryRow(ctx, `SELECT page FROM outbox_chain`).Scan(&published); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, 30*time.Minute)
	defer cancel()
	for ok := true; ok; ok = wait.For(ctx, 20*time.Millisecond) {
		var done, dead bool
		// A partition that has reached the next page has had all of those that were published.
		err := r.ledger.QueryRow(ctx, `
			SELECT (SELECT count(*) FROM notifier_positions p WHERE p.epoch = s.epoch AND p.page > $1) = s.partitions
			       AND NOT EXISTS (SELECT FROM notification_bundles WHERE due_at IS NOT NULL) AND NOT EXISTS (SELECT FROM notification_queue),
			       EXISTS (SELECT FROM notification_queue WHERE due_at IS NULL)
			FROM ledger_state s`, published).Scan(&done, &dead)
		if dead {
			return errors.New("some notifications are dead letters")
		}
		if err != nil || done {
			return err
		}
	}
	return fmt.Errorf("wait for the notifications: %w", ctx.Err())
}

// notifications measures what it costs to deliver them all, one to a call and then in batches.
func (r rig) notifications(ctx context.Context) ([]verdict, error) {
	for _, batch := range []int{1, 100} {
		if err := r.notifyAll(ctx, batch); err != nil {
			return nil, err
		}
		cpu := newMeter(r.bank)
		stop := cpu.start()
		started := time.Now()
		sent, err := r.saturate(ctx, r.payments(spread), r.Duration)
		if err != nil {
			return nil, err
		}
		posted := time.Now()
		if err := r.awaitNotified(ctx); err != nil {
			return nil, err
		}
		stop(sent.posted)
		fmt.Printf("\nUp to %d notifications a call: %.0f transfers a second, and the last was notified %s later\n",
			batch, float64(sent.posted)/time.Since(started).Seconds(), time.Since(posted).Round(10*time.Millisecond))
		cpu.report("a notified transfer")
	}
	return nil, r.capNotifications(ctx)
}
