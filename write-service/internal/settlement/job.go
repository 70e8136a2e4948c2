package settlement

import (
	"context"
	_ "embed"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/groupcommit"
	"github.com/wonjang/wonjang/write-service/internal/job"
)

// JobName is the name of the Settler's job.
const JobName = "settlement"

//go:embed positions.sql
var positionsSQL string

// Settler closes the days that have ended, and settles every closed day. Each of
// a day's three steps is stored before the next, so any worker can go on from there.
type Settler struct {
	Pool      *pgxpool.Pool
	Trail     audit.Trail
	Committer *groupcommit.Committer
	Currency  money.Currency // the network's
}

// Job returns s as a job. Midnight in Seoul is on the hour.
func (s Settler) Job() job.Job { return job.Job{Name: JobName, Every: time.Hour, Work: s.work} }

func (s Settler) work(ctx context.Context, run job.Run) error {
	today, err := Today()
	if err != nil {
		return err
	}
	if err := run.Commit(ctx, s.Pool, func(tx pgx.Tx) error { return Close(ctx, tx, s.Currency, today.AddDate(0, 0, -1)) }); err != nil {
		return fmt.Errorf("close the days that have ended: %w", err)
	}
	days, err := postgres.All(ctx, s.Pool, pgx.RowToStructByPos[Day], selectDays+`WHERE settled_at IS NULL ORDER BY day`)
	if err != nil {
		return err
	}
	var firstFailure error // a day that cannot be settled holds up no other
	for _, day := range days {
		var err error
		if day.ComputedAt == nil {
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

// compute reads a closed day's entries, which never change, so it needs no transaction until it stores.
func (s Settler) compute(ctx context.Context, run job.Run, day Day) error {
	positions, err := postgres.All(ctx, s.Pool, pgx.RowToStructByPos[Position], positionsSQL, day.Clearing, day.After, day.Last)
	if err != nil {
		return err
	}
	return run.Commit(ctx, s.Pool, func(tx pgx.Tx) error {
		steps := &pgx.Batch{}
		steps.Queue(`UPDATE settlement_days SET computed_at = now() WHERE day = $1`, day.Date)
		for _, p := range positions {
			steps.Queue(`INSERT INTO settlement_positions (day, bank_code, sent_count, sent, received_count, received, returned_count, returned)
				VALUES ($1, $2, $3, $4, $5, $6, $7, $8)`, day.Date, p.BankCode, p.SentCount, p.Sent, p.ReceivedCount, p.Received, p.ReturnedCount, p.Returned)
		}
		if err := s.Trail.Append(steps, clock.Now(), audit.BySystem(JobName).Does("settlement.compute", Object(day.Date)).
			Allowed(map[string]int64{"after_sequence_no": day.After, "last_sequence_no": day.Last})); err != nil {
			return err
		}
		return tx.SendBatch(ctx, steps).Close()
	})
}

func (s Settler) post(ctx context.Context, run job.Run, day Day) error {
	positions, err := Positions(ctx, s.Pool, day.Date)
	if err != nil {
		return err
	}
	posted := &post{day: day, positions: positions}
	if err := s.Committer.Do(ctx, posted); err != nil {
		return err
	}
	return run.Commit(ctx, s.Pool, func(tx pgx.Tx) error {
		steps := &pgx.Batch{}
		steps.Queue(`UPDATE settlement_days SET settled_at = now() WHERE day = $1`, day.Date)
		for i, p := range positions {
			steps.Queue(`UPDATE settlement_positions SET transfer_id = $3 WHERE day = $1 AND bank_code = $2`, day.Date, p.BankCode, posted.transfers[i])
		}
		return tx.SendBatch(ctx, steps).Close()
	})
}

// Object names a day in the audit trail.
func Object(date time.Time) audit.Object { return audit.Named("day", date.Format(time.DateOnly)) }
