package main

import (
	"context"
	"fmt"
	"path/filepath"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/wonjang/wonjang/deploy/sandbox"
)

// seals lets a backlog of transfers build up, and times sealing, verifying and archiving it.
func (r rig) seals(ctx context.Context) ([]verdict, error) {
	if _, err := r.awaitSeals(ctx); err != nil {
		return nil, err
	}
	if _, err := r.ledger.Exec(ctx, `UPDATE jobs SET enabled = false WHERE name = 'seal'`); err != nil {
		return nil, err
	}
	sent, err := r.saturate(ctx, r.payments(spread), r.Duration)
	if err != nil {
		return nil, err
	}
	cpu := newMeter(r.bank)
	stopMeter := cpu.start()
	took, err := r.awaitSeals(ctx)
	if err != nil {
		return nil, err
	}
	stopMeter(sent.posted)

	var transfers, indexBytes float64
	if err := r.ledger.QueryRow(ctx, `SELECT (SELECT count(*) FROM transfers), sum(pg_relation_size(oid)) FROM pg_class WHERE relname LIKE '%\_by\_commit\_%'`).
		Scan(&transfers, &indexBytes); err != nil {
		return nil, err
	}
	cpu.report("sealing")
	fmt.Printf("The seals' indexes: %.0f bytes a transfer\n", indexBytes/transfers)

	archive := filepath.Join(r.bank.Dir, "archive.jsonl")
	for _, args := range [][]string{
		{"verify"}, {"export", "--out", archive}, {"check-archive", "--public-key", filepath.Join(r.bank.Dir, "keys", "seal-public.pem"), archive},
	} {
		started := time.Now()
		if printed, err := r.bank.Command(ctx, sandbox.WriteProgram, args...).CombinedOutput(); err != nil {
			return nil, fmt.Errorf("%s: %w\n%s", args[0], err, printed)
		}
		fmt.Printf("%s: %.0f transfers a second\n", args[0], transfers/time.Since(started).Seconds())
	}
	return []verdict{atLeast("Sealing a backlog", float64(sent.posted)/took.Seconds(), peakTransfers, "transfers a second")}, nil
}

// awaitSeals has everything sealed, and returns how long that took.
func (r rig) awaitSeals(ctx context.Context) (time.Duration, error) {
	started := time.Now()
	if _, err := r.ledger.Exec(ctx, `UPDATE jobs SET enabled = true, due_at = now() WHERE name = 'seal'`); err != nil {
		return 0, err
	}
	_, err := backoff.Retry(ctx, func() (sealed bool, err error) {
		err = r.ledger.QueryRow(ctx, `SELECT ((SELECT statement::json ->> 'to' FROM checkpoints ORDER BY number DESC LIMIT 1)::xid8
			> (SELECT max(written_by) FROM ledger_entries)) IS TRUE`).Scan(&sealed)
		if err == nil && !sealed {
			err = fmt.Errorf("rows are still unsealed after %s", time.Since(started).Round(time.Second))
		}
		return sealed, err
	}, backoff.WithBackOff(backoff.NewConstantBackOff(50*time.Millisecond)), backoff.WithMaxElapsedTime(5*time.Minute))
	return time.Since(started), err
}
