package reconcile_test

import (
	"fmt"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

// The lane that has the lock on resolutions goes on to its statement's row, so a lane that waits for the lock must not hold that row.
// This takes the lock of the whole bank, so no other scene may run beside it.
func anUploadLocksResolutionsFirst(s scene) {
	t, ctx, db := s.t, s.t.Context(), s.Ledger()
	paid := s.unknowns(1000)[0]
	lines := []string{paid.line()}
	for i := range 20 { // breaks, in both lanes
		lines = append(lines, line(fmt.Sprint("nobody-", i), 500))
	}
	drive.Must(db.Exec(ctx, `SELECT pg_advisory_lock(hashtext('resolutions'), 0)`))(t)
	uploaded := make(chan error, 1)
	go func() {
		_, err := s.tryUpload(csvOf(lines...), opsclient.UploadStatementParams{})
		uploaded <- err
	}()

	drive.Eventually(t, func(c *assert.CollectT) {
		free, err := db.Exec(ctx, `SELECT FROM statements WHERE route = $1
			AND EXISTS (SELECT FROM pg_stat_activity WHERE pg_backend_pid() = ANY (pg_blocking_pids(pid))) FOR NO KEY UPDATE NOWAIT`, s.route)
		require.NoError(c, err)
		assert.Positive(c, free.RowsAffected(), "no lane is waiting yet")
	})
	drive.Must(db.Exec(ctx, `SELECT pg_advisory_unlock_all()`))(t)
	require.NoError(t, <-uploaded)
	s.requestsAre(paid, "pending")
}
