package clock

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
)

func (c *Clock) read(ctx context.Context, conn *pgx.Conn) (reading, error) {
	r, asked := reading{boot: c.machine.boot}, c.machine.uptime()
	err := conn.QueryRow(ctx, `SELECT clock_timestamp(), vouched_at, uptime, boot, disputed FROM ledger_clock WHERE only_row`).
		Scan(&r.database, &r.vouched.time, &r.vouched.uptime, &r.vouched.boot, &r.vouched.disputed)
	r.own, r.uptime = c.machine.read()
	r.took = r.uptime - asked
	return r, err
}

const (
	vouchSQL   = `UPDATE ledger_clock SET vouched_at = $1, uptime = $2, boot = $3, disputed = false WHERE only_row`
	disputeSQL = `UPDATE ledger_clock SET disputed = true WHERE only_row`
	// bestEffort ends a Watch's updates. They leave a restored ledger as it was found, and since
	// they are repeated twice a second, they wait for no disk or standby.
	bestEffort = ` AND NOT (SELECT recovered FROM mode_in_force) AND set_config('synchronous_commit', 'off', true) = 'off'`

	vouchEvery = 500 * time.Millisecond
)

// updateLedger records a process's estimate in ledger_clock: it vouches for the time, or disputes it.
func updateLedger(ctx context.Context, conn *pgx.Conn, e estimate, r reading) (err error) {
	switch now := e.at(r.uptime); {
	case !e.anchored():
	case e.doubt != nil && !r.vouched.disputed:
		_, err = conn.Exec(ctx, disputeSQL+bestEffort)
	case e.doubt == nil && (r.vouched.disputed || now.Sub(r.vouched.time).Abs() >= vouchEvery):
		_, err = conn.Exec(ctx, vouchSQL+bestEffort, now, r.uptime, r.boot)
	}
	return err
}

// Accept records, for an operator, that the database's clock is right, and returns its
// time. Every process whose own clock agrees then counts from there.
func Accept(ctx context.Context, tx pgx.Tx) (time.Time, error) { return process.accept(ctx, tx) }

func (c *Clock) accept(ctx context.Context, tx pgx.Tx) (time.Time, error) {
	r, err := c.read(ctx, tx.Conn())
	if err != nil {
		return time.Time{}, err
	}
	if !r.agree() {
		return time.Time{}, fmt.Errorf("the database's clock is %s this machine's: set the one that is wrong first", aheadOrBehind(r.difference()))
	}
	now := r.anchor()
	_, err = tx.Exec(ctx, vouchSQL, now.time, now.uptime, r.boot)
	return now.time, err
}
