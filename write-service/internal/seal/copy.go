package seal

import (
	"context"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

var copyFailures = promauto.NewCounter(prometheus.CounterOpts{
	Name: "wonjang_checkpoint_copy_failures_total", Help: "Tries to write a checkpoint to the folder that failed, as on a full disk.",
})

// copyOut puts a checkpoint in the folder. A failure stops all sealing until a later
// run makes the copy, so it is reported at once.
func (s Sealer) copyOut(ctx context.Context, c Checkpoint) error {
	err := s.Folder.add(c)
	if err != nil {
		copyFailures.Inc()
		s.Log.ErrorContext(ctx, "a checkpoint cannot be copied to --checkpoints-dir, so sealing has stopped", "checkpoint", c.Number, "error", err)
	}
	return err
}
