package settlement

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/store/audittrail"
	"github.com/wonjang/wonjang/write-service/internal/store/groupcommit"
	"github.com/wonjang/wonjang/write-service/internal/store/job"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

// JobName is the name of the Settler's job.
const JobName = "settlement"

// Settler closes the days that have ended, and settles every closed day. A day has three
// steps: close, compute and post. Each is stored before the next begins, so any worker can go on from there.
type Settler struct {
	Pool      *pgxpool.Pool
	Trail     audittrail.Trail
	Committer *groupcommit.Committer
	Currency  money.Currency // the network's
}

// Job returns the job. It runs on the hour, and so within an hour of midnight in any time zone.
func (s Settler) Job() job.Job { return job.Job{Name: JobName, Every: time.Hour, Work: s.work} }

func (s Settler) work(ctx context.Context, run job.Run) error {
	today, err := Today()
	if err != nil {
		return err
	}
	if err := run.Commit(ctx, s.Pool, func(tx pgx.Tx) error { return Close(ctx, tx, s.Currency, today.AddDate(0, 0, -1)) }); err != nil {
		return fmt.Errorf("close the days that have ended: %w", err)
	}
	unsettled, err := queries.On(s.Pool).ListUnsettledDays(ctx)
	if err != nil {
		return err
	}
	var firstFailure error // a day that cannot be settled holds up no other
	for _, row := range unsettled {
		day := dayOf(row)
		var err error
		if day.ComputedAt.IsZero() {
			err = s.compute(ctx, run, day)
		}
		if err == nil {
			err = s.post(ctx, run, day)
		}
		if err != nil && firstFailure == nil {
			firstFailure = fmt.Errorf("settle %s: %w", day.Date.Format(time.DateOnly), err)
		}
	}
	return firstFailure
}

// compute stores a day's positions. A closed day's entries never change, so they are read outside the transaction.
func (s Settler) compute(ctx context.Context, run job.Run, day Day) error {
	sums, err := queries.On(s.Pool).SumClearingEntries(ctx, queries.SumClearingEntriesParams{
		AccountID: day.Clearing, AfterSequenceNo: day.After, LastSequenceNo: day.Last,
	})
	if err != nil {
		return err
	}
	return run.Commit(ctx, s.Pool, func(tx pgx.Tx) error {
		q := queries.On(tx)
		if err := q.MarkDayComputed(ctx, day.Date); err != nil {
			return err
		}
		for _, sum := range sums {
			err := q.AddSettlementPosition(ctx, queries.AddSettlementPositionParams{
				Day: day.Date, BankCode: sum.BankCode, SentCount: sum.SentCount, Sent: money.Amount(sum.Sent),
				ReceivedCount: sum.ReceivedCount, Received: money.Amount(sum.Received), ReturnedCount: sum.ReturnedCount, Returned: money.Amount(sum.Returned),
			})
			if err != nil {
				return err
			}
		}
		act := audit.BySystem(JobName).Does("settlement.compute", Object(day.Date))
		return s.Trail.Write(ctx, tx, clock.Now(), act.Allowed(map[string]int64{"after_sequence_no": day.After, "last_sequence_no": day.Last}))
	})
}

// post posts a day's stored positions, and then records the day as settled.
func (s Settler) post(ctx context.Context, run job.Run, day Day) error {
	positions, err := Positions(ctx, s.Pool, day.Date)
	if err != nil {
		return err
	}
	transfers, err := groupcommit.Do(ctx, s.Committer, &PostPositions{day: day, positions: positions})
	if err != nil {
		return err
	}
	return run.Commit(ctx, s.Pool, func(tx pgx.Tx) error {
		q := queries.On(tx)
		for i, p := range positions {
			err := q.SetSettlementTransfer(ctx, queries.SetSettlementTransferParams{Day: day.Date, BankCode: p.BankCode, TransferID: transfers[i]})
			if err != nil {
				return err
			}
		}
		return q.MarkDaySettled(ctx, day.Date)
	})
}
