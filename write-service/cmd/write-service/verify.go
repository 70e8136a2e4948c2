package main

import (
	"context"
	"fmt"
	"os"
	"time"

	"golang.org/x/time/rate"

	"github.com/wonjang/wonjang/write-service/internal/proof/verification"
)

type verifyCommand struct {
	keyFlags
	checkpointFlags
}

func (c verifyCommand) Run(ctx context.Context) error {
	pool, keys, err := c.open(ctx, "verify")
	if err != nil {
		return err
	}
	defer pool.Close()
	if err := c.checkCheckpointsDir(ctx, pool); err != nil {
		return err
	}

	var p verification.Progress
	verifier, progress := c.verifier(pool, keys), rate.Sometimes{Interval: 10 * time.Second}
	progress.Do(func() {}) // a short run shows no progress
	for !p.Done() {
		shown := len(p.Findings)
		if err := verifier.Step(ctx, &p); err != nil {
			return fmt.Errorf("stopped before the end: %w", err)
		}
		for _, finding := range p.Findings[min(shown, len(p.Findings)):] {
			fmt.Println(finding)
		}
		progress.Do(func() { fmt.Fprintf(os.Stderr, "So far: %s.\n", p.Checked) })
	}

	for _, note := range p.Notes {
		fmt.Printf("Note: %s.\n", note)
	}
	if p.FirstPeriod > 0 {
		fmt.Printf("Note: the periods before %d are detached, so it started from that period's opening balances.\n", p.FirstPeriod)
	}
	fmt.Printf("Checked %s.\n", p.Checked)
	if p.SealedAt.IsZero() {
		fmt.Println("No row is under a seal.")
	} else {
		fmt.Printf("The last checkpoint was sealed at %s.\n", p.SealedAt.Format(time.RFC3339))
	}
	if p.FindingCount > 0 {
		return fmt.Errorf("the ledger is not sound: findings: %d, shown: %d", p.FindingCount, len(p.Findings))
	}
	fmt.Println("OK: no findings.")
	return nil
}
