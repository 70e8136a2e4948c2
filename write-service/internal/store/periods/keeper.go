// Package periods keeps history in periods, each with its own partitions of the four tables that grow with
// every transfer. It makes them ahead, ends them, and replaces an old one's partitions for package archive.
//
// The open period takes every new row until the next is opened, so no write depends on any of this having run.
package periods

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strconv"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/store/audittrail"
	"github.com/wonjang/wonjang/write-service/internal/store/job"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

const (
	jobName = "periods"

	keysAtOnce = 10_000
	// The next period's partitions are made this long ahead. Every query that names no period tries them too.
	lead = 12 * time.Hour

	lockPatience = time.Minute
)

// The states of a period.
const (
	Ready    = "ready"
	Open     = "open"
	Ended    = "ended"
	Archived = "archived"
	Detached = "detached"
)

// States lists them in order.
var States = []string{Ready, Open, Ended, Archived, Detached}

// The audit actions that take a period out of the database, and bring it back.
const (
	DetachAction = "period.detach"
	AttachAction = "period.attach"
)

// Object returns a period as the audit trail names it.
func Object(number int) audit.Object { return audit.Named("period", strconv.Itoa(number)) }

// Keeper ends periods.
type Keeper struct {
	Pool  *pgxpool.Pool
	Trail audittrail.Trail
	Log   *slog.Logger
}

// Job returns the job that ends each period once it has lasted for a length of time.
func (k Keeper) Job(length time.Duration) job.Job {
	return job.Job{Name: jobName, Every: time.Minute, Work: func(ctx context.Context, _ job.Run) error {
		if err := k.prepare(ctx, job.NewPace(1, time.Second)); err != nil {
			return err
		}
		open, err := queries.On(k.Pool).GetOpenPeriod(ctx)
		switch left := length - clock.Now().Sub(open.OpenedAt); {
		case err != nil || left > lead:
			return err
		case left > 0:
			return k.makeNext(ctx)
		}
		return k.end(ctx, audit.BySystem(jobName), open.Number)
	}}
}

// EndNow ends the open period, and returns its number.
func (k Keeper) EndNow(ctx context.Context, origin audit.Origin) (int, error) {
	open, err := queries.On(k.Pool).GetOpenPeriod(ctx)
	if err == nil {
		err = k.prepare(ctx, job.NewPace(0, 0))
	}
	if err == nil {
		err = k.end(ctx, origin, open.Number)
	}
	return open.Number, err
}

// prepare does what is left to do before the period that holds an upgraded bank's history can end.
func (k Keeper) prepare(ctx context.Context, pace *job.Pace) error {
	for last := ""; ; pace.Rest(ctx) {
		var step string
		err := withLocks(ctx, lockPatience, func() (err error) {
			step, err = queries.On(k.Pool).PrepareFirstPeriod(ctx, keysAtOnce)
			return err
		})
		if err != nil || step == "" {
			return err
		}
		if step != last {
			k.Log.InfoContext(ctx, "preparing the first period", "step", step)
		}
		last = step
	}
}

func (k Keeper) makeNext(ctx context.Context) error {
	return withLocks(ctx, lockPatience, func() error {
		_, err := queries.On(k.Pool).MakeNextPeriod(ctx)
		return err
	})
}

var errEndedAlready = errors.New("another process has ended the period")

// end does nothing if the period is no longer the open one, so it needs no job's lease.
func (k Keeper) end(ctx context.Context, origin audit.Origin, number int) error {
	if err := k.makeNext(ctx); err != nil {
		return err
	}
	if err := awaitReaders(ctx, k.Pool); err != nil {
		return err
	}
	err := withLocks(ctx, lockPatience, func() error {
		if next, err := queries.On(k.Pool).MakeNextPeriod(ctx); err != nil || next != number+1 {
			return err
		}
		return pgx.BeginFunc(ctx, k.Pool, func(tx pgx.Tx) error {
			opened, err := queries.On(tx).OpenNextPeriod(ctx)
			switch {
			case postgres.Code(err) == noneIsReady, err == nil && opened != number+1:
				return errEndedAlready
			case err != nil:
				return err
			}
			return k.Trail.Write(ctx, tx, clock.Now(), origin.Does("period.end", Object(number)).Allowed(map[string]int{"period": number}))
		})
	})
	if errors.Is(err, errEndedAlready) {
		return nil
	}
	return err
}

// SQLSTATE codes.
const (
	noneIsReady      = "55000"
	lockNotAvailable = "55P03"
)

// withLocks repeats work that gives up on a lock quickly, because transfers queue behind it while it waits.
func withLocks(ctx context.Context, patience time.Duration, work func() error) error {
	_, err := backoff.Retry(ctx, func() (struct{}, error) {
		err := work()
		if postgres.Code(err) != lockNotAvailable {
			err = backoff.Permanent(err)
		}
		return struct{}{}, err
	}, backoff.WithBackOff(backoff.NewConstantBackOff(time.Second)), backoff.WithMaxElapsedTime(patience))
	if postgres.Code(err) == lockNotAvailable {
		return fmt.Errorf("the tables of history have been in use for %s without a break, as they are during a pg_dump: %w", patience, err)
	}
	return err
}
