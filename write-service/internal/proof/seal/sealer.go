package seal

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/wonjang/wonjang/shared/keyfile"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
	"github.com/wonjang/wonjang/write-service/internal/store/sealedrows"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/store/job"
)

const (
	// A checkpoint ends with the commit that brings a table to this many rows. That
	// bounds its work, and the range that a finding names.
	maxRows = 5000
	// A longer backlog is left to the next run, which is due by then.
	maxCheckpoints = 1000
	maxWait        = 5 * time.Minute

	// Rows are hashed a few milliseconds' worth at a time. A longer burst would show in transfers' latency.
	rowsAtOnce = 500
	restFactor = 3
	maxRest    = 20 * time.Millisecond
)

var copyFailures = promauto.NewCounter(prometheus.CounterOpts{
	Name: "wonjang_checkpoint_copy_failures_total", Help: "Tries to write a checkpoint to the folder that failed, as on a full disk.",
})

// Sealer adds checkpoints.
type Sealer struct {
	Pool   *pgxpool.Pool
	Keys   *keyfile.File
	Folder Folder // "" keeps no copies
	Log    *slog.Logger
}

// Job returns the job that seals whatever has been committed.
func (s Sealer) Job() job.Job { return job.Job{Name: "seal", Every: 10 * time.Second, Work: s.work} }

func (s Sealer) work(ctx context.Context, run job.Run) error {
	last, err := s.resume(ctx)
	if err != nil {
		return err
	}
	horizon, err := queries.On(s.Pool).GetCommitHorizon(ctx) // every commit with a lower number has ended
	switch {
	case errors.Is(err, pgx.ErrNoRows):
		return errors.New("the ledger has moved, and no service has taken it over yet")
	case err != nil:
		return err
	}
	pace := job.NewPace(restFactor, maxRest)
	for range maxCheckpoints {
		to, digests, more, err := s.hashWithinPeriod(ctx, pace, sealedrows.Range{From: last.To, To: horizon})
		if err == nil && to > last.To {
			last, err = s.seal(ctx, run, last, to, digests)
		}
		if err != nil {
			return err
		}
		if !more {
			return s.checkNotStuck(ctx, horizon)
		}
	}
	return nil
}

// hashWithinPeriod is hash, but for ending exactly where a period does, even with no rows. A cut follows that checkpoint.
func (s Sealer) hashWithinPeriod(ctx context.Context, pace *job.Pace, rest sealedrows.Range) (to uint64, digests []sealedrows.Digest, more bool, err error) {
	end, err := queries.On(s.Pool).GetNextPeriodStart(ctx, rest.From)
	if err != nil {
		return 0, nil, false, err
	}
	if end == 0 || end > rest.To {
		return s.hash(ctx, pace, rest)
	}
	to, digests, more, err = s.hash(ctx, pace, sealedrows.Range{From: rest.From, To: end})
	if !more {
		to = end
	}
	return to, digests, true, err
}

// hash sums up as much of a range as one checkpoint takes, and says where that ends. Unless full is true, no row comes after.
func (s Sealer) hash(ctx context.Context, pace *job.Pace, rest sealedrows.Range) (to uint64, digests []sealedrows.Digest, full bool, err error) {
	hasher := sealedrows.NewHasher()
	for full = true; full && hasher.MostRows() < maxRows; pace.Rest(ctx) {
		var piece sealedrows.Range
		piece, full, err = sealedrows.FirstPiece(ctx, s.Pool, rest, min(rowsAtOnce, maxRows-hasher.MostRows()))
		if err == nil && piece.To > piece.From {
			err = hasher.Add(ctx, s.Pool, piece, io.Discard)
		}
		if err != nil {
			return 0, nil, false, err
		}
		rest.From = piece.To
	}
	return rest.From, hasher.Digests(), full, nil
}

// seal stores a checkpoint before it copies it. That commit settles which worker's
// checkpoint counts, and waits until a synchronous standby has the rows too.
func (s Sealer) seal(ctx context.Context, run job.Run, last Checkpoint, to uint64, digests []sealedrows.Digest) (Checkpoint, error) {
	next, err := last.Next(s.Keys.Ring().Active().Private, to, digests, clock.Now())
	if err != nil {
		return last, err
	}
	err = run.Commit(ctx, s.Pool, func(tx pgx.Tx) error {
		return queries.On(tx).AddCheckpoint(ctx, queries.AddCheckpointParams{Number: next.Number, Statement: next.Signed.Statement, Signature: next.Signed.Signature})
	})
	if err == nil && s.Folder != "" {
		err = s.copyToFolder(ctx, next)
	}
	return next, err
}

// copyToFolder reports a failure at once, because that stops all sealing until a later run makes the copy.
func (s Sealer) copyToFolder(ctx context.Context, c Checkpoint) error {
	err := s.Folder.add(c)
	if err != nil {
		copyFailures.Inc()
		s.Log.ErrorContext(ctx, "a checkpoint cannot be copied to --checkpoints-dir, so sealing has stopped", "checkpoint", c.Number, "error", err)
	}
	return err
}

// resume returns the end of the chain, once the folder and the database agree on it.
// To go on from a chain whose end has been cut off would hide the loss.
func (s Sealer) resume(ctx context.Context) (last Checkpoint, err error) {
	newest, err := Newest(ctx, s.Pool)
	if err == nil && newest > 0 {
		last, err = Find(ctx, s.Pool, s.Keys.Ring(), newest)
	}
	if err != nil || s.Folder == "" {
		return last, err
	}
	ahead, err := s.Folder.After(newest)
	if err != nil {
		return last, err
	}
	if ahead > 0 {
		return last, fmt.Errorf("the database lacks checkpoint %d, which is in %s: it has been restored to an earlier time, or tampered with; after a restore, run `write-service accept-lost-checkpoints`", ahead, s.Folder.Path(ahead))
	}
	return last, s.copyMissing(ctx, newest)
}

// copyMissing copies the checkpoints that the folder lacks at its end, as after a crash.
func (s Sealer) copyMissing(ctx context.Context, newest int64) error {
	before, err := s.newestCopy(ctx, newest)
	if err != nil {
		return err
	}
	for number := before.Number + 1; number <= newest; number++ {
		c, err := Find(ctx, s.Pool, s.Keys.Ring(), number)
		if err != nil {
			return err
		}
		if !c.Follows(before) {
			return fmt.Errorf("the database's checkpoint %d does not follow the one before", number)
		}
		if err := postgres.Confirm(ctx, s.Pool); err != nil { // its own commit may have been cancelled
			return err
		}
		if err := s.copyToFolder(ctx, c); err != nil {
			return err
		}
		before = c.Link()
	}
	return nil
}

// newestCopy returns the link of the folder's newest checkpoint, which must be the same in the database.
func (s Sealer) newestCopy(ctx context.Context, newest int64) (Link, error) {
	for number := newest; number > 0 && ctx.Err() == nil; number-- {
		kept, found, err := s.Folder.Read(number)
		if err != nil {
			return Link{}, err
		}
		if found {
			c, err := Find(ctx, s.Pool, s.Keys.Ring(), number)
			if err == nil && c.Signed.Statement != kept.Statement {
				err = fmt.Errorf("the database's checkpoint %d is not the one in %s", number, s.Folder.Path(number))
			}
			return c.Link(), err
		}
	}
	return Link{}, ctx.Err()
}

// checkNotStuck fails if an open transaction has long kept later rows from being sealed, so that
// the job does not look healthy while it seals nothing.
func (s Sealer) checkNotStuck(ctx context.Context, horizon uint64) error {
	stuck, err := queries.On(s.Pool).IsCommitOlderThan(ctx, horizon, maxWait)
	if stuck {
		err = fmt.Errorf("rows have waited over %.0f minutes for commit %d to end: look for the oldest transaction in pg_stat_activity and pg_prepared_xacts", maxWait.Minutes(), horizon)
	}
	return err
}
