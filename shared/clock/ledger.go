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
		Scan(&r.database, &r.word.time, &r.word.uptime, &r.word.boot, &r.word.disputed)
	r.own, r.uptime = c.machine.both()
	r.took = r.uptime - asked
	return r, err
}

const (
	vouchSQL   = `UPDATE ledger_clock SET vouched_at = $1, uptime = $2, boot = $3, disputed = false WHERE only_row`
	disputeSQL = `UPDATE ledger_clock SET disputed = true WHERE only_row`
	// A watch leaves a restored ledger as it was found. Its word is soon said again, so it waits for no disk or standby.
	inPassing = ` AND NOT (SELECT recovered FROM mode_in_force) AND set_config('synchronous_commit', 'off', true) = 'off'`

	vouchEvery = 500 * time.Millisecond
)

// testify brings the ledger's word into line with a belief.
func testify(ctx context.Context, conn *pgx.Conn, b belief, r reading) (err error) {
	switch now := b.at(r.uptime); {
	case !b.anchored():
	case b.doubt != nil && !r.word.disputed:
		_, err = conn.Exec(ctx, disputeSQL+inPassing)
	case b.doubt == nil && (r.word.disputed || now.Sub(r.word.time).Abs() >= vouchEvery):
		_, err = conn.Exec(ctx, vouchSQL+inPassing, now, r.uptime, r.boot)
	}
	return err
}

// Accept gives an operator's word that the database's clock is right, and returns its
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
