package verification

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"time"

	"github.com/wonjang/wonjang/write-service/internal/store/queries"
	"github.com/wonjang/wonjang/write-service/internal/store/sealedrows"

	"github.com/wonjang/wonjang/write-service/internal/proof/seal"
)

// checkSeal checks the checkpoint after last, against its copy and its rows. If a
// checkpoint cannot be trusted, last keeps only its number.
func (v Verifier) checkSeal(ctx context.Context, last *seal.Link, r *Report) (more bool, err error) {
	if last.Number == 0 { // checkCuts reports a cut that is not genuine, and every checkpoint is read without it
		start, _, err := v.genuineCut(ctx, v.period)
		if err != nil {
			return false, err
		}
		*last = start.After
	}
	// A checkpoint is stored, then copied, and then the next is stored. Reading in this
	// order, whatever is missing from either place is really lost, and not just late.
	var copied int64
	if v.Folder != "" {
		if copied, err = v.Folder.After(last.Number); err != nil {
			return false, err
		}
	}
	number, stored, err := seal.After(ctx, v.Pool, last.Number)
	if err != nil {
		return false, err
	}
	if number == 0 && copied == 0 {
		return false, v.checkUnsealed(ctx, *last, r)
	}
	inDatabase := &stored
	if copied > 0 && (number == 0 || copied < number) {
		number, inDatabase = copied, nil
	}
	c, err := v.follow(ctx, last, number, inDatabase, r)
	if err != nil || c.Number == 0 {
		return true, err
	}
	found, err := sealedrows.Read(ctx, v.Pool, c.Range, io.Discard)
	if err != nil {
		return false, err
	}
	checkDigests(c, found, r)
	return true, nil
}

// follow moves last on to the next checkpoint that there is, and returns that if it is genuine.
func (v Verifier) follow(ctx context.Context, last *seal.Link, number int64, inDatabase *seal.Signed, r *Report) (seal.Checkpoint, error) {
	name := fmt.Sprint("checkpoint ", number)
	if number > last.Number+1 {
		r.find(Seals, name, "nothing is left of %s before it, so their rows cannot be checked", span("checkpoint", "checkpoints", last.Number+1, number-1))
	}
	c, err := v.genuineCheckpoint(ctx, number, inDatabase, r)
	if err != nil || c.Number == 0 {
		*last = seal.Link{Number: number}
		return c, err
	}
	if last.Known() && number == last.Number+1 && !c.Follows(*last) {
		r.find(Seals, name, "it does not follow the one before")
	}
	*last = c.Link()
	return c, nil
}

func checkDigests(c seal.Checkpoint, found []sealedrows.Digest, r *Report) {
	for _, difference := range c.Differences(found) {
		r.find(Seals, fmt.Sprint("checkpoint ", c.Number), "%s", difference)
	}
	r.SealedAt = c.SealedAt
	r.Checked.Checkpoints++
}

// genuineCheckpoint returns the folder's copy of a checkpoint if its signature is good, or else the
// database's, or else the zero Checkpoint. It reports whatever is wrong with either.
func (v Verifier) genuineCheckpoint(ctx context.Context, number int64, inDatabase *seal.Signed, r *Report) (stored seal.Checkpoint, err error) {
	name := fmt.Sprint("checkpoint ", number)
	if inDatabase == nil {
		r.find(Seals, name, "the database lacks it")
	} else if stored, err = seal.Open(v.Keys.Ring(), *inDatabase, number); err != nil {
		r.find(Seals, name, "the one in the database %v", err)
	}
	if v.Folder == "" {
		return stored, nil
	}
	newest, err := seal.Newest(ctx, v.Pool)
	if err != nil {
		return stored, err
	}
	signed, found, err := v.Folder.Read(number)
	if err != nil || !found {
		if number < newest {
			r.find(Seals, name, "the folder has no copy of it")
		}
		return stored, err
	}
	r.Checked.Copies++
	kept, err := seal.Open(v.Keys.Ring(), signed, number)
	if err != nil {
		r.find(Seals, name, "its copy in the folder %v", err)
		return stored, nil
	}
	if stored.Number > 0 && stored.Link() != kept.Link() {
		r.find(Seals, name, "the one in the database is not the one in the folder")
	}
	return kept, nil
}

// checkUnsealed looks for rows that should have been sealed by now, or never will be.
func (v Verifier) checkUnsealed(ctx context.Context, last seal.Link, r *Report) error {
	overdue, err := queries.On(v.Pool).IsCommitOlderThan(ctx, last.To, time.Hour)
	if err != nil {
		return err
	}
	if overdue && last.Known() {
		r.find(Seals, "audit_events", "rows with written_by %d or more have waited over an hour for a seal", last.To)
	}
	return v.checkFutureCommits(ctx, r)
}

func (v Verifier) checkFutureCommits(ctx context.Context, r *Report) error {
	firstIn, err := sealedrows.FutureCommits(ctx, v.Pool)
	for _, table := range slices.Sorted(maps.Keys(firstIn)) {
		r.find(Seals, table, "rows with written_by %d or more are from commits that this server has not made", firstIn[table])
	}
	return err
}

// span names a run of numbers, as "entry 3" or "entries 3 to 5".
func span(one, many string, first, last int64) string {
	if first == last {
		return fmt.Sprint(one, " ", first)
	}
	return fmt.Sprint(many, " ", first, " to ", last)
}
