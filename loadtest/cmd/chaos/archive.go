package main

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/wonjang/wonjang/deploy/sandbox"
)

// endFirstPeriod leaves the customers' opening balances in a period of their own. It is the only one that a round
// can detach, since the later ones have payments between banks on a day that is not settled.
// It waits for the period's cut, because the jobs that make it give way to a machine as busy as the faults keep it.
func (r *round) endFirstPeriod(ctx context.Context) error {
	if printed, err := r.Command(ctx, sandbox.WriteProgram, "end-period").CombinedOutput(); err != nil {
		return fmt.Errorf("end the first period: %w: %s", err, printed)
	}
	defer r.repeat(ctx, 200*time.Millisecond, hastenProofSQL)()
	if err := eventually(ctx, 100*time.Millisecond, func() error { return r.ledger.QueryRow(ctx, `SELECT FROM cuts`).Scan() }); err != nil {
		return fmt.Errorf("wait for the first period's cut: %w", err)
	}
	return nil
}

// archiveAndBringBack archives the first period, detaches it and attaches it again, while the faults strike.
func (r *round) archiveAndBringBack(ctx context.Context) error {
	defer r.archiving.Store(false)
	var archives string
	if err := r.untilFirstPeriodIs(ctx, "archived", func() (err error) {
		if archives, err = os.MkdirTemp(r.Dir, "archives-"); err != nil { // a try that was cut short may have left its files
			return err
		}
		return r.onFirstPeriod(ctx, "archive", archives)
	}); err != nil {
		return err
	}
	if err := r.untilFirstPeriodIs(ctx, "detached", func() error { return r.onFirstPeriod(ctx, "detach", archives, "--older-than=0s") }); err != nil {
		return err
	}
	return r.untilFirstPeriodIs(ctx, "archived", func() error { return r.onFirstPeriod(ctx, "attach", archives) })
}

// untilFirstPeriodIs repeats a command until the ledger shows its effect. A command that fails may have committed all the same.
func (r *round) untilFirstPeriodIs(ctx context.Context, wanted string, command func() error) error {
	return eventually(ctx, time.Second, func() error {
		var state string
		if err := r.ledger.QueryRow(ctx, `SELECT state FROM periods WHERE number = 0`).Scan(&state); err != nil || state == wanted {
			return err
		}
		return command()
	})
}

func (r *round) onFirstPeriod(ctx context.Context, command, archives string, flags ...string) error {
	cmd := r.Command(ctx, sandbox.WriteProgram, append([]string{command, "0", "--archives-dir", archives}, flags...)...)
	cmd.Env = append(cmd.Env, "WONJANG_OWNER_DATABASE_URL="+r.OwnerURL())
	if printed, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s the first period: %w: %s", command, err, printed)
	}
	return nil
}
