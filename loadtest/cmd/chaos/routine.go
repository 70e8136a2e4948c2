package main

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/wonjang/wonjang/shared/wait"
)

// It waits for no standby, and uses no clock that may have jumped.
const hastenProofSQL = `SET LOCAL synchronous_commit = off; UPDATE jobs SET due_at = '2000-01-01' WHERE name IN ('seal', 'verify_new', 'cut')`

// repeat runs some statements at intervals, each in a transaction of its own. Any may fail, since the database may be down.
func (r *round) repeat(ctx context.Context, every time.Duration, statements ...string) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var repeating sync.WaitGroup
	repeating.Go(func() {
		for wait.For(ctx, every) {
			for _, statement := range statements {
				_, _ = r.ledger.Exec(ctx, statement)
			}
		}
	})
	return func() { cancel(); repeating.Wait() }
}

// hastenProof makes the jobs that seal, verify and cut run far more often than they would, so that faults strike them at work.
func (r *round) hastenProof(ctx context.Context) (stop func()) {
	return r.repeat(ctx, 2*time.Second, hastenProofSQL)
}

// endPeriods ends several periods in a round. As the job does, it makes each one well before it opens it.
func (r *round) endPeriods(ctx context.Context) (stop func()) {
	return r.repeat(ctx, r.duration/6, `SELECT open_next_period()`, `SELECT make_next_period()`)
}

// routineFindings waits until routine verification has come past every entry, and every period has its cut.
// It returns the findings of the whole round, any of which keeps later cuts from being made.
func (r *round) routineFindings(ctx context.Context) (findings string, err error) {
	var newest string
	if err := r.ledger.QueryRow(ctx, `SELECT max(written_by)::text FROM ledger_entries`).Scan(&newest); err != nil {
		return "", err
	}
	if err := eventually(ctx, 500*time.Millisecond, func() error {
		var done bool
		err := r.ledger.QueryRow(ctx, `
			SELECT ((p -> 'last' ->> 'to')::xid8 > $1::text::xid8 AND (SELECT count(*) FROM cuts) = (SELECT number FROM periods WHERE state = 'open')) IS TRUE,
			       coalesce(p ->> 'findings', '')
			FROM routine_verification, CAST(nullif(progress, '') AS json) p`, newest).Scan(&done, &findings)
		if err == nil && !done && findings == "" {
			return errNotYet
		}
		return err
	}); err != nil {
		return "", fmt.Errorf("wait for routine verification and the cuts: %w", err)
	}
	return findings, nil
}
