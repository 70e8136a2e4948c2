package ledger

import (
	"context"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/telemetry"
	"github.com/wonjang/wonjang/shared/wait"
)

const syncEvery = 250 * time.Millisecond

// Moment is the database's time, and how its events are laid out at that time.
type Moment struct {
	Now        time.Time
	Epoch      int64
	Partitions int
	Server     string // the run of PostgreSQL, as in a mark; "" on a standby
	Closed     bool   // to customers, while the books are verified
}

// Clock tells the database's time, so that the age of a balance does not depend
// on how well this machine's clock is set.
type Clock struct {
	pool *pgxpool.Pool
	last atomic.Pointer[reading]
}

type reading struct {
	Moment
	askedAt time.Time // on this process's monotonic clock
}

// NewClock returns a clock that knows no time until it is first read.
func NewClock(pool *pgxpool.Pool) *Clock { return &Clock{pool: pool} }

// Read asks the database.
func (c *Clock) Read(ctx context.Context) (Moment, error) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	conn, err := c.pool.Acquire(ctx)
	if err != nil {
		return Moment{}, fmt.Errorf("read the ledger's clock: %w", err)
	}
	defer conn.Release()

	r, asked := reading{askedAt: time.Now()}, clock.Ask()
	err = conn.QueryRow(ctx, `SELECT clock_timestamp(), epoch, partitions, server_run(), mode = 'verify' FROM ledger_state, mode_in_force WHERE only_row`).
		Scan(&r.Now, &r.Epoch, &r.Partitions, &r.Server, &r.Closed)
	if err != nil {
		return Moment{}, fmt.Errorf("read the ledger's clock: %w", err)
	}
	if err := asked.Check(r.Now); err != nil {
		return Moment{}, err
	}
	c.last.Store(&r)
	return r.Moment, nil
}

// Estimate returns the last reading, moved on by the time since it was asked
// for. So it errs on the late side, which makes balances look older, and it
// keeps going while the database is down.
func (c *Clock) Estimate() (now Moment, known bool) {
	r := c.last.Load()
	if r == nil {
		return Moment{}, false
	}
	now = r.Moment
	now.Now = now.Now.Add(time.Since(r.askedAt))
	return now, true
}

// KeepInStep reads the clock until ctx ends.
func (c *Clock) KeepInStep(ctx context.Context, log *slog.Logger) {
	outage := telemetry.NewOutage(log, "reading the ledger's clock")
	for {
		_, err := c.Read(ctx)
		outage.Note(ctx, err)
		if !wait.For(ctx, syncEvery) {
			return
		}
	}
}
