package main

import "context"

// ageTheLog gives PostgreSQL files of write-ahead log to reuse, as a server has from its first checkpoints on.
// A new server makes each as it needs it, and every commit waits meanwhile, the baseline's included.
func (r rig) ageTheLog(ctx context.Context) error {
	for range r.LogFiles {
		if _, err := r.ledger.Exec(ctx, `SELECT pg_logical_emit_message(false, 'bench', ''), pg_switch_wal()`); err != nil {
			return err
		}
	}
	_, err := r.ledger.Exec(ctx, `CHECKPOINT`)
	return err
}
