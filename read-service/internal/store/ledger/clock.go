package ledger

import (
	"context"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/read-service/internal/domain/readmodel"
	"github.com/wonjang/wonjang/read-service/internal/store/queries"
	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/telemetry"
	"github.com/wonjang/wonjang/shared/wait"
)

const syncEvery = 250 * time.Millisecond

// Clock tells the database's time, so that the age of a balance does not depend
// on how well this machine's clock is set.
type Clock struct {
	pool *pgxpool.Pool
	last atomic.Pointer[reading]
}

type reading struct {
	readmodel.LedgerStatus
	askedAt time.Time // on this process's monotonic clock
}

// NewClock returns a clock that knows no time until it is first read.
func NewClock(pool *pgxpool.Pool) *Clock { return &Clock{pool: pool} }

// Read asks the database.
func (c *Clock) Read(ctx context.Context) (readmodel.LedgerStatus, error) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	conn, err := c.pool.Acquire(ctx)
	if err != nil {
		return readmodel.LedgerStatus{}, fmt.Errorf("read the ledger's clock: %w", err)
	}
	defer conn.Release()

	askedAt, asked := time.Now(), clock.Ask() // after the wait for a connection, which says nothing of the clock
	row, err := queries.On(conn).GetLedgerStatus(ctx)
	if err != nil {
		return readmodel.LedgerStatus{}, fmt.Errorf("read the ledger's clock: %w", err)
	}
	if err := asked.Check(row.Now); err != nil {
		return readmodel.LedgerStatus{}, err
	}
	status := readmodel.LedgerStatus(row)
	c.last.Store(&reading{status, askedAt})
	return status, nil
}

// Estimate returns the last reading, moved on by the time since it was asked
// for. So it errs on the late side, which makes balances look older, and it
// keeps going while the database is down.
func (c *Clock) Estimate() (now readmodel.LedgerStatus, known bool) {
	r := c.last.Load()
	if r == nil {
		return readmodel.LedgerStatus{}, false
	}
	now = r.LedgerStatus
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
