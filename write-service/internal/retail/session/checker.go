package session

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/batch"
	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/token"
	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

const checkBudget = 3 * time.Second

// Checker admits callers who only read. It locks and writes nothing, and those who wait
// together share one round trip, which starts after all of them arrived.
type Checker struct {
	queue *batch.Queue[token.Session, struct{}]
}

// StartChecker returns a checker that uses one connection at a time, and runs as long as the process.
func StartChecker(pool *pgxpool.Pool) *Checker {
	limits := batch.Limits{Waiting: 4096, Size: 512, Workers: 1}
	return &Checker{batch.NewQueue(limits, func(calls []*batch.Call[token.Session, struct{}]) {
		ctx, cancel := context.WithTimeout(context.Background(), checkBudget)
		defer cancel()
		wanted := make([]id.Device, len(calls))
		for i, call := range calls {
			wanted[i] = call.In.Device
		}
		devices, err := readDevices(ctx, pool, wanted)
		if postgres.Unanswered(err) && ctx.Err() == nil {
			devices, err = readDevices(ctx, pool, wanted) // the connection may have been one from before a restart
		}
		for _, call := range calls {
			if err != nil {
				call.Finish(struct{}{}, err)
			} else {
				call.Finish(struct{}{}, devices[call.In.Device].Admits(call.In)) // a device that is not there is nobody's
			}
		}
	})}
}

func readDevices(ctx context.Context, pool *pgxpool.Pool, wanted []id.Device) (map[id.Device]customer.Device, error) {
	devices, pipeline := make(map[id.Device]customer.Device, len(wanted)), &pgx.Batch{}
	tables.QueueDevices(pipeline, wanted, func(d customer.Device) { devices[d.ID] = d })
	postgres.QueueConfirmation(pipeline)
	return devices, pool.SendBatch(ctx, pipeline).Close()
}

// Admit returns the reason why a caller's token no longer counts, if there is one. Unless the bank is
// unavailable, a synchronous standby then has whatever was read before the call, so that may be passed on.
func (c *Checker) Admit(ctx context.Context, caller Caller) error {
	_, err := clock.Trusted() // or it could not be told whether the token has expired
	if err == nil {
		_, err = c.queue.Do(ctx, caller.Session)
	}
	if err != nil && problem.CodeOf(err) == "" {
		return fmt.Errorf("%w: check the session: %w", problem.ErrUnavailable, err)
	}
	return err
}
