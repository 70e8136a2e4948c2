package batch

import (
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/bulk"
	"github.com/wonjang/wonjang/write-service/internal/domain/risk"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
)

var errNoReview = problem.New(problem.Conflict, "already_decided", "The batch needed no review.")

// Verdict is the command that approves or rejects a batch under review. The lines of
// an approved one still meet the limits and the block list, so they can still fail.
type Verdict struct {
	Act    audit.Act
	About  bulk.Batch // as read earlier; only what never changes is used
	Status risk.ReviewStatus
}

// Need implements book.Command.
func (v *Verdict) Need(needs *book.Needs) { need(needs, v.About) }

// Decide implements book.Command.
func (v *Verdict) Decide(b *book.Book) (_ bulk.Batch, err error) {
	batch := book.Batches.Get(b, v.About.ID)
	if reviewHasExpired(b, batch) { // a runner that is late gives an operator no more time
		if batch, err = stopBySystem(b, batch, transfer.ReviewExpired); err != nil {
			return batch, err
		}
	}
	switch batch.Review {
	case "":
		return batch, errNoReview
	case v.Status:
	case risk.Pending:
		batch.Review, batch.DecidedBy = v.Status, id.Operator(v.Act.Actor)
		if v.Status == risk.Approved {
			batch = save(b, batch)
		} else if batch, err = stop(b, batch, transfer.ReviewRejected); err != nil {
			return batch, err
		}
	default:
		return batch, problem.New(problem.Conflict, "already_decided", "The review is "+string(batch.Review)+".")
	}
	b.Record(v.Act.Allowed(nil))
	return batch, nil
}

func reviewHasExpired(b *book.Book, batch bulk.Batch) bool {
	return batch.UnderReview() && b.Terms.ReviewHasExpired(batch.CreatedAt, *batch.ExpiresAt, b.Now)
}
