package verification

import (
	"context"

	"github.com/wonjang/wonjang/write-service/internal/proof/seal"
)

// checkLosses adds a note for each accepted loss of checkpoints. A loss is not a finding
// as long as the copies are there to show what was lost.
func (v Verifier) checkLosses(ctx context.Context, _ *struct{}, r *Report) (more bool, err error) {
	losses, err := seal.Losses(ctx, v.Pool)
	for _, loss := range losses {
		r.Notes = append(r.Notes, loss.String())
		if v.Folder != "" && !v.hasCopies(loss) {
			r.find(Seals, span("checkpoint", "checkpoints", loss.First, loss.Last), "the loss is on record, but one has been changed or its copy is gone from %s", v.Folder.OfLoss(loss))
		}
	}
	return false, err
}

func (v Verifier) hasCopies(loss seal.Loss) bool {
	var last seal.Checkpoint
	var rows int64
	for {
		next, err := v.Folder.OfLoss(loss).Next(v.Keys.Ring(), max(last.Number, loss.First-1))
		if err != nil || next.Number == 0 {
			return err == nil && last.Link().Hash == loss.Hash && rows == loss.Rows
		}
		last, rows = next, rows+next.Rows()
	}
}
