package verification

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/wait"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/proof/seal"
	"github.com/wonjang/wonjang/write-service/internal/store/job"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

const (
	routineJobName = "verify_new"
	routineEvery   = time.Minute
	// It works for an eighth of the time at most. What a peak leaves over is made up for afterwards.
	restFactor = 7
	maxRest    = time.Second
	// A first finding is looked at again after this long, by when a key or a copy that was on its way has come.
	secondLookAfter = 2 * time.Second
	// While rows have waited this long for a seal, having checked every checkpoint does not count as being up to date.
	sealedWithin = 10 * time.Minute
)

// RoutineJob returns the job that checks each new checkpoint, its rows, and whatever those rows are about.
func (v Verifier) RoutineJob(log *slog.Logger) job.Job {
	v.routine = true
	return job.Job{Name: routineJobName, Every: routineEvery, Work: func(ctx context.Context, run job.Run) error {
		state, err := FindRoutine(ctx, v.Pool, v.Keys.Ring())
		if err != nil {
			return err
		}
		return (&routineRun{Verifier: v, Routine: state, run: run, log: log, pace: job.NewPace(restFactor, maxRest)}).work(ctx)
	}}
}

type routineRun struct {
	Verifier
	Routine
	run  job.Run
	log  *slog.Logger
	pace *job.Pace
}

// work leaves a long backlog to the next run, which is due by then.
func (w *routineRun) work(ctx context.Context) error {
	started := time.Now()
	for savedAt, more := started, true; more; {
		step, err := w.step(ctx)
		if err == nil && step.FindingCount > 0 && w.FindingCount == 0 && wait.For(ctx, secondLookAfter) {
			step, err = w.step(ctx)
		}
		if err != nil {
			return err
		}
		w.Last, w.Checked, more = step.last, step.Checked, step.more && time.Since(started) < routineEvery
		if !step.SealedAt.IsZero() {
			w.CurrentAt = step.SealedAt
		}
		found := w.note(step.Report, clock.Now())
		if more && found == 0 && time.Since(savedAt) < saveEvery {
			continue
		}
		if err := w.commit(ctx, found); err != nil {
			return err
		}
		savedAt = time.Now()
	}
	return nil
}

func (w *routineRun) commit(ctx context.Context, found int64) error {
	err := w.run.Commit(ctx, w.Pool, func(tx pgx.Tx) error {
		if err := w.save(ctx, tx, w.Keys.Ring()); err != nil || found == 0 {
			return err
		}
		act := audit.BySystem(routineJobName).Does("verification.find", audit.Named("job", routineJobName))
		return w.Trail.Write(ctx, tx, clock.Now(), act.Allowed(map[string]int64{"checkpoint": w.Last.Number, "findings": found}))
	})
	if err == nil && found > 0 {
		w.log.ErrorContext(ctx, "routine verification has findings", "checkpoint", w.Last.Number, "findings", found)
	}
	return err
}

// routineStep is what came of looking at one more checkpoint. Its SealedAt is the present if there was none.
type routineStep struct {
	Report
	last seal.Link
	more bool
}

// step stores nothing, so it can be repeated. It leaves it to the sealer to say that the folder is
// ahead of the database, or that rows are not being sealed: a restore or an outage explains those too.
func (w *routineRun) step(ctx context.Context) (s routineStep, err error) {
	s = routineStep{Report: Report{Checked: w.Checked}, last: w.Last}
	if err := w.startFromCut(ctx, &s); err != nil {
		return s, err
	}
	number, stored, err := seal.After(ctx, w.Pool, s.last.Number)
	if err != nil {
		return s, err
	}
	if number == 0 {
		err = w.checkEnd(ctx, &s)
		return s, err
	}
	if w.Folder != "" {
		if copied, err := w.Folder.After(number - 1); copied == 0 {
			return s, err // its copy is on its way
		}
	}
	s.more = true
	c, err := w.follow(ctx, &s.last, number, &stored, &s.Report)
	if err == nil && c.Number > 0 {
		err = w.checkNews(ctx, c, w.pace, &s.Report)
	}
	return s, err
}

// startFromCut makes the newest cut stand for all that is before it. Routine verification
// had passed that by the time that it was signed, even if its progress has been lost since.
func (w *routineRun) startFromCut(ctx context.Context, s *routineStep) error {
	newest, err := queries.On(w.Pool).GetNewestCut(ctx)
	if w.period = newest.Period; err != nil || newest.Checkpoint <= s.last.Number {
		return err
	}
	c, err := seal.FindCut(ctx, w.Pool, w.Keys.Ring(), newest.Period)
	s.last = c.After
	return err
}

// checkEnd looks at what lies beyond the last checkpoint.
func (w *routineRun) checkEnd(ctx context.Context, s *routineStep) error {
	newest, err := seal.Newest(ctx, w.Pool)
	if err != nil {
		return err
	}
	if newest < s.last.Number { // a restore would have taken the progress back too
		s.find(Seals, fmt.Sprint("checkpoint ", s.last.Number), "it has been verified, and the database no longer has it")
		s.last = seal.Link{}
		return nil
	}
	overdue, err := queries.On(w.Pool).IsCommitOlderThan(ctx, s.last.To, sealedWithin)
	if err != nil {
		return err
	}
	if !overdue {
		s.SealedAt = clock.Now()
	}
	return w.checkFutureCommits(ctx, &s.Report)
}
