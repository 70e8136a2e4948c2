package seal

import (
	"context"
	"crypto/ed25519"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/job"
)

const (
	// A checkpoint ends with the commit that brings a table to this many rows. That
	// bounds its work, and the range that a finding names.
	mostRows = 5000
	// A longer backlog is left to the next run, which is due by then.
	mostCheckpoints = 1000
	longestWait     = 5 * time.Minute
	longestRest     = 100 * time.Millisecond
)

// Sealer adds checkpoints.
type Sealer struct {
	Pool   *pgxpool.Pool
	Key    ed25519.PrivateKey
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
	// Every commit with a lower number than settled has ended.
	var settled uint64
	switch err := s.Pool.QueryRow(ctx, `SELECT ended FROM commit_horizon`).Scan(&settled); {
	case errors.Is(err, pgx.ErrNoRows):
		return errors.New("the ledger has moved, and no service has taken it over yet")
	case err != nil:
		return err
	}
	for range mostCheckpoints {
		started := time.Now()
		piece, full, err := Cut(ctx, s.Pool, Range{From: last.To, To: settled}, mostRows)
		if err == nil && piece.To > piece.From {
			last, err = s.seal(ctx, run, last, piece)
		}
		if err != nil {
			return err
		}
		if !full {
			return s.checkWait(ctx, settled)
		}
		// Sealing a run's rows in one go would show in the latency of a busy bank.
		time.Sleep(min(2*time.Since(started), longestRest))
	}
	return nil
}

// seal stores a checkpoint before it copies it. That commit settles which worker's
// checkpoint counts, and waits until a synchronous standby has the rows too.
func (s Sealer) seal(ctx context.Context, run job.Run, last Checkpoint, piece Range) (Checkpoint, error) {
	digests, err := Read(ctx, s.Pool, piece, io.Discard)
	if err != nil {
		return last, err
	}
	next, err := last.Next(s.Key, piece.To, digests, clock.Now())
	if err != nil {
		return last, err
	}
	err = run.Commit(ctx, s.Pool, func(tx pgx.Tx) error {
		_, err := tx.Exec(ctx, `INSERT INTO checkpoints (number, statement, signature) VALUES ($1, $2, $3)`, next.Number, next.Signed.Statement, next.Signed.Signature)
		return err
	})
	if err == nil && s.Folder != "" {
		err = s.copyOut(ctx, next)
	}
	return next, err
}

// resume returns the end of the chain, once the folder and the database agree on it.
// Going on from a chain that has been cut would seal the loss in.
func (s Sealer) resume(ctx context.Context) (last Checkpoint, err error) {
	newest, err := Newest(ctx, s.Pool)
	if err == nil && newest > 0 {
		last, err = s.find(ctx, newest)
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
	return last, s.catchUp(ctx, newest)
}

// catchUp copies the checkpoints that the folder lacks at its end, as after a crash.
func (s Sealer) catchUp(ctx context.Context, newest int64) error {
	before, err := s.newestCopy(ctx, newest)
	if err != nil {
		return err
	}
	for number := before.Number + 1; number <= newest; number++ {
		c, err := s.find(ctx, number)
		if err != nil {
			return err
		}
		if !c.Follows(before) {
			return fmt.Errorf("the database's checkpoint %d does not follow the one before", number)
		}
		if err := postgres.Confirm(ctx, s.Pool); err != nil { // its own commit may have been cancelled
			return err
		}
		if err := s.copyOut(ctx, c); err != nil {
			return err
		}
		before = c.Link()
	}
	return nil
}

func (s Sealer) newestCopy(ctx context.Context, newest int64) (Link, error) {
	for number := newest; number > 0 && ctx.Err() == nil; number-- {
		kept, found, err := s.Folder.Read(number)
		if err != nil {
			return Link{}, err
		}
		if found {
			c, err := s.find(ctx, number)
			if err == nil && c.Signed.Statement != kept.Statement {
				err = fmt.Errorf("the database's checkpoint %d is not the one in %s", number, s.Folder.Path(number))
			}
			return c.Link(), err
		}
	}
	return Link{}, ctx.Err()
}

func (s Sealer) find(ctx context.Context, number int64) (Checkpoint, error) {
	public, _ := s.Key.Public().(ed25519.PublicKey)
	return Find(ctx, s.Pool, public, number)
}

// checkWait fails if rows have long been out of reach, so that the job does not
// look well while it seals nothing.
func (s Sealer) checkWait(ctx context.Context, settled uint64) error {
	stuck, err := Overdue(ctx, s.Pool, settled, longestWait)
	if stuck {
		err = fmt.Errorf("rows have waited over %.0f minutes for commit %d to end: look for the oldest transaction in pg_stat_activity and pg_prepared_xacts", longestWait.Minutes(), settled)
	}
	return err
}
