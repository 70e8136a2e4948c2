package main

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/wonjang/wonjang/shared/wait"
)

// hastenProof makes the jobs that seal and verify run far more often than they would, so that faults strike them at work.
func (r *round) hastenProof(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var hastening sync.WaitGroup
	hastening.Go(func() {
		for wait.For(ctx, 2*time.Second) {
			_, _ = r.ledger.Exec(ctx, hastenProofSQL) // the database may be down
		}
	})
	return func() { cancel(); hastening.Wait() }
}

// It waits for no standby, and uses no clock that may have jumped.
const hastenProofSQL = `SET LOCAL synchronous_commit = off; UPDATE jobs SET due_at = '2000-01-01' WHERE name IN ('seal', 'verify_new', 'cut')`

// routineFindings waits until routine verification has come past every entry, and returns the findings that it has made in the round.
func (r *round) routineFindings(ctx context.Context) (findings string, err error) {
	var newest string
	if err := r.ledger.QueryRow(ctx, `SELECT max(written_by)::text FROM ledger_entries`).Scan(&newest); err != nil {
		return "", err
	}
	if err := eventually(ctx, 500*time.Millisecond, func() error {
		var passed bool
		err := r.ledger.QueryRow(ctx, `SELECT ((p -> 'last' ->> 'to')::xid8 > $1::text::xid8) IS TRUE, coalesce(p ->> 'findings', '')
			FROM routine_verification, CAST(nullif(progress, '') AS json) p`, newest).Scan(&passed, &findings)
		if err == nil && !passed {
			return errNotYet
		}
		return err
	}); err != nil {
		return "", fmt.Errorf("wait for routine verification: %w", err)
	}
	return findings, nil
}
