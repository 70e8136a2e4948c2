package main

import (
	"context"
	"fmt"
	"time"

	"github.com/wonjang/wonjang/deploy/sandbox"
)

// endPeriods gives the ledger the partitions of an old bank.
func (r rig) endPeriods(ctx context.Context) error {
	for range r.Periods {
		if _, err := r.saturate(ctx, r.payments(spread), 20*time.Millisecond); err != nil {
			return err
		}
		if said, err := r.bank.Command(ctx, sandbox.WriteProgram, "end-period").CombinedOutput(); err != nil {
			return fmt.Errorf("end-period: %w: %s", err, said)
		}
	}
	return nil
}
