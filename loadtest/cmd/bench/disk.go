package main

import (
	"context"
	"syscall"
	"time"

	"github.com/wonjang/wonjang/shared/wait"
)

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

// keepFlushing has the kernel write files out little by little, as a small vm.dirty_background_bytes does on
// a database server. Left alone it writes many seconds' worth at once, and every commit waits until it has.
func keepFlushing(ctx context.Context) {
	for wait.For(ctx, 100*time.Millisecond) {
		syscall.Sync()
	}
}
