// Package cut seals the opening balances of each period, so that nothing needs the periods before it.
//
// It first copies each account's last entry, a page of accounts at a time. Those rows could have been forged,
// so it then reads the ended period under its seals, and signs only if the sealed entries lead to the
// same balances. An ended period does not change, so neither step takes a lock or a long snapshot.
package cut

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/keyfile"
	"github.com/wonjang/wonjang/write-service/internal/proof/seal"
	"github.com/wonjang/wonjang/write-service/internal/proof/verification"
	"github.com/wonjang/wonjang/write-service/internal/store/audittrail"
	"github.com/wonjang/wonjang/write-service/internal/store/job"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
	"github.com/wonjang/wonjang/write-service/internal/store/sealedrows"
)

const (
	every          = time.Minute
	accountsAtOnce = 250
	rowsAtOnce     = 500
	restFactor     = 7
	saveEvery      = time.Second
)

// Cutter makes cuts.
type Cutter struct {
	Pool  *pgxpool.Pool
	Trail audittrail.Trail
	Keys  *keyfile.File // of the seals
	Log   *slog.Logger
}

// Job returns the job that gives each period its cut. It leaves long work to the next run, which is due by then.
func (c Cutter) Job() job.Job {
	return job.Job{Name: "cut", Every: every, Work: func(ctx context.Context, run job.Run) error {
		for until := time.Now().Add(every); time.Now().Before(until); {
			w, err := c.resume(ctx, run)
			if w == nil || err != nil {
				return err
			}
			if err := w.work(ctx, until); err != nil {
				return fmt.Errorf("the cut of period %d: %w", w.Period, err)
			}
		}
		return nil
	}}
}

// cutting is the making of one cut.
type cutting struct {
	Cutter
	progress
	run    job.Run
	key    keyfile.Key
	before seal.Cut
	end    uint64 // of the period before
	saved  []byte // the signature of the progress that is stored
}

// resume returns the next cut to make, or nil if every period has one or routine verification has yet to reach it.
func (c Cutter) resume(ctx context.Context, run job.Run) (*cutting, error) {
	next, err := queries.On(c.Pool).GetPeriodWithoutCut(ctx)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	keys := c.Keys.Ring()
	w := &cutting{Cutter: c, run: run, key: keys.Active(), end: next.FirstCommit, saved: next.Signature}
	if verified, err := w.verified(ctx); !verified {
		return nil, err
	}
	if w.before, err = seal.FindCut(ctx, c.Pool, keys, next.Period-1); err != nil {
		return nil, err
	}
	w.progress = resumed(w.key, w.before, seal.Signed{Statement: next.Progress, Signature: next.Signature})
	return w, nil
}

// verified reports whether routine verification has passed the period before. A cut lets that be
// detached, so it fails while any finding stands.
func (w *cutting) verified(ctx context.Context) (bool, error) {
	routine, err := verification.FindRoutine(ctx, w.Pool, w.Keys.Ring())
	if err == nil && routine.FindingCount > 0 {
		err = errors.New("no cut is sealed while routine verification has findings")
	}
	return err == nil && routine.Last.To >= w.end, err
}

func (w *cutting) work(ctx context.Context, until time.Time) error {
	pace := job.NewPace(restFactor, time.Second)
	for ; w.Copied != uuid.Max; pace.Rest(ctx) {
		if time.Now().After(until) {
			return nil
		}
		if err := w.commit(ctx, func(tx pgx.Tx) error { return w.copyPage(ctx, queries.On(tx)) }); err != nil {
			return err
		}
	}
	if err := w.before.Check(w.Old); err != nil {
		return w.startAgain(ctx, fmt.Errorf("in period %d, %w", w.before.Period, err))
	}
	for savedAt := time.Now(); w.Read.To < w.end; {
		if savedAt.After(until) {
			return nil
		}
		if err := w.readCheckpoint(ctx, pace); err != nil {
			return err
		}
		if time.Since(savedAt) >= saveEvery {
			if err := w.commit(ctx, nil); err != nil {
				return err
			}
			savedAt = time.Now()
		}
	}
	if w.Expected != w.Found {
		return w.startAgain(ctx, errors.New("the accounts' last entries are not those that were sealed: run a full verification"))
	}
	return w.finish(ctx)
}

// copyPage stores the opening balances of the next accounts, in place of any that an earlier try has left.
func (w *cutting) copyPage(ctx context.Context, stored *queries.Queries) error {
	through, err := stored.GetEndOfAccountPage(ctx, w.Copied, accountsAtOnce)
	if err != nil {
		return err
	}
	page := queries.AddOpeningBalancesParams{Period: w.Period, After: w.Copied, Through: through}
	if err := stored.DeleteOpeningBalances(ctx, queries.DeleteOpeningBalancesParams(page)); err != nil {
		return err
	}
	rows, err := stored.AddOpeningBalances(ctx, page)
	var added, old []seal.Opening
	for _, row := range rows {
		o := seal.Opening{AccountID: row.AccountID, SequenceNo: row.SequenceNo, Balance: row.Balance, PostedAt: row.PostedAt}
		if row.Added {
			added = append(added, o)
			w.Found.Open(o)
		} else {
			old = append(old, o)
			w.Expected.Open(o)
		}
	}
	w.New.Add(added)
	w.Old.Add(old)
	w.Copied = through
	return err
}

// readCheckpoint applies the entries of the next checkpoint to what is expected, as they are hashed.
func (w *cutting) readCheckpoint(ctx context.Context, pace *job.Pace) error {
	c, err := seal.Find(ctx, w.Pool, w.Keys.Ring(), w.Read.Number+1)
	switch {
	case err != nil:
		return err
	case !c.Follows(w.Read):
		return fmt.Errorf("checkpoint %d does not follow the one before", c.Number)
	case c.To > w.end:
		return fmt.Errorf("the period starts in the middle of checkpoint %d", c.Number)
	}
	hasher := sealedrows.NewHasher()
	if err := sealedrows.InPieces(ctx, w.Pool, c.Range, rowsAtOnce, func(piece sealedrows.Range) error {
		defer pace.Rest(ctx)
		return hasher.Add(ctx, w.Pool, piece, sealedrows.EachEntry(w.Expected.Post))
	}); err != nil {
		return err
	}
	if differences := c.Differences(hasher.Digests()); len(differences) > 0 {
		return fmt.Errorf("checkpoint %d does not hold: %s", c.Number, strings.Join(differences, "; "))
	}
	w.Read = c.Link()
	return nil
}

func (w *cutting) finish(ctx context.Context) error {
	if _, err := w.verified(ctx); err != nil {
		return err
	}
	made, err := w.before.Next(w.key.Private, w.Read, w.New, clock.Now())
	if err != nil {
		return err
	}
	w.progress = resumed(w.key, w.before, seal.Signed{}) // so that a cut which is deleted is made from the start
	if err := w.commit(ctx, func(tx pgx.Tx) error { return made.Store(ctx, tx, w.Trail) }); err != nil {
		return err
	}
	w.Log.InfoContext(ctx, "a period's opening balances are sealed", "period", made.Period, "accounts", made.Accounts)
	return nil
}

// startAgain drops the work so far, since the rows that it has read may be mended.
func (w *cutting) startAgain(ctx context.Context, why error) error {
	w.progress = resumed(w.key, w.before, seal.Signed{})
	return errors.Join(why, w.commit(ctx, nil))
}

// commit does some work, if there is any, and stores the progress with it.
func (w *cutting) commit(ctx context.Context, work func(pgx.Tx) error) error {
	return w.run.Commit(ctx, w.Pool, func(tx pgx.Tx) (err error) {
		if work != nil {
			err = work(tx)
		}
		if err == nil {
			w.saved, err = w.save(ctx, tx, w.key, w.saved)
		}
		return err
	})
}
