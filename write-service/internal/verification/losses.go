package verification

import (
	"context"

	"github.com/wonjang/wonjang/write-service/internal/seal"
)

// checkLosses reports the checkpoints whose loss was accepted. That is no finding, for
// as long as their copies are there to show what was lost.
func (v Verifier) checkLosses(ctx context.Context, _ *struct{}, r *Report) (more bool, err error) {
	losses, err := seal.Losses(ctx, v.Pool)
	for _, loss := range losses {
		r.Notes = append(r.Notes, loss.String())
		if v.Folder != "" && !v.hasCopies(loss) {
			r.find(Seals, span("checkpoint", "checkpoints", loss.First, loss.Last), "the loss is on record, but one has been changed or its copy is gone from %s", v.Folder.Of(loss))
		}
	}
	return false, err
}

func (v Verifier) hasCopies(loss seal.Loss) bool {
	var last seal.Checkpoint
	var rows int64
	for {
		next, err := v.Folder.Of(loss).Next(v.Key, max(last.Number, loss.First-1))
		if err != nil || next.Number == 0 {
			return err == nil && last.Link().Hash == loss.Hash && rows == loss.Rows
		}
		for _, table := range next.Tables {
			rows += table.Rows
		}
		last = next
	}
}
