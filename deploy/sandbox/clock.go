package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/wait"
)

// FalseClock is a file that says how far a process's clock is from the machine's, in
// seconds with a sign. The machine's own clock is never changed.
type FalseClock string

// Set moves the clock at once, to an offset from the true time.
func (c FalseClock) Set(offset time.Duration) error {
	next := string(c) + ".next"                                                                                              // so that no reader finds it half written
	return errors.Join(os.WriteFile(next, fmt.Appendf(nil, "%+.3f\n", offset.Seconds()), 0o644), os.Rename(next, string(c))) //nolint:gosec // PostgreSQL may be another user
}

// FalsifyPostgresClock starts PostgreSQL again with a clock that can be moved, and returns
// that clock, which is still right. Its monotonic clock is left alone, as in a real jump.
// Where there is no C compiler, the error is errors.ErrUnsupported.
func (b *Bank) FalsifyPostgresClock(ctx context.Context) (FalseClock, error) {
	file, err := b.Postgres.AllowFalseClock(ctx)
	if err != nil {
		return "", err
	}
	clock := FalseClock(file)
	if err := clock.Set(0); err != nil {
		return "", err
	}
	b.Postgres.Stop()
	return clock, b.Postgres.Start(ctx)
}

// FollowClock accepts the time whenever the bank disputes it and PostgreSQL has this
// machine's. A virtual machine on a laptop that has slept counts none of that time, so
// its waking looks like a jump of every clock, and a sandbox has no operator on call.
// It returns when ctx ends.
func (b *Bank) FollowClock(ctx context.Context) {
	for wait.For(ctx, 2*time.Second) {
		if b.clockIsDisputed(ctx) {
			_, _ = output(b.Command(ctx, WriteProgram, "accept-clock")) // which refuses any other time
		}
	}
}

// forgetClock lets a sandbox start at whatever time the machine says, for the same reason.
// If it fails, the services say what they doubt.
func (b *Bank) forgetClock(ctx context.Context) {
	_ = b.Postgres.Exec(ctx, database, `UPDATE ledger_clock SET vouched_at = 'epoch', boot = '', disputed = false`)
}

func (b *Bank) clockIsDisputed(ctx context.Context) (disputed bool) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	conn, err := pgx.Connect(ctx, b.OwnerURL())
	if err != nil {
		return false
	}
	defer conn.Close(ctx)
	return conn.QueryRow(ctx, `SELECT disputed FROM ledger_clock`).Scan(&disputed) == nil && disputed
}
