package batch

import (
	"context"
	"slices"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/bulk"
	"github.com/wonjang/wonjang/write-service/internal/domain/risk"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/retail/payment"
	"github.com/wonjang/wonjang/write-service/internal/retail/session"
	"github.com/wonjang/wonjang/write-service/internal/store/groupcommit"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

var errDone = problem.New(problem.Conflict, "not_cancellable", "Every line of the batch has its result already.")

// Cancel stops what has not gone of a batch, for a customer's session or for an operator. It is safe to repeat.
func (s *Service) Cancel(ctx context.Context, command *Cancel) (bulk.Batch, error) {
	batch, err := groupcommit.Do(ctx, s.Committer, command)
	if err != nil || batch.Status() == bulk.Done {
		return batch, err
	}
	// The lines that wait for another bank can no longer go. Failing them now only frees their money sooner.
	open, err := tables.OpenTransfersOfBatch(ctx, s.Pool, batch)
	if err != nil {
		return batch, err
	}
	for some := range slices.Chunk(slices.DeleteFunc(open, payment.MayHaveGone), groupcommit.ChunkSize) {
		if _, err := groupcommit.Do(ctx, s.Committer, &payment.StopWaiting{Origin: command.Act.Origin, About: some, Why: batch.StopReason}); err != nil {
			return batch, err
		}
	}
	return tables.FindBatch(ctx, s.Pool, batch.ID)
}

// Cancel is the command after which no line of a batch starts, and none that waits for another bank is sent.
type Cancel struct {
	Act    audit.Act
	Caller *session.Caller // nil for an operator
	About  bulk.Batch      // as read earlier; only what never changes is used
}

// Need implements book.Command.
func (c *Cancel) Need(needs *book.Needs) {
	need(needs, c.About)
	if c.Caller != nil {
		c.Caller.Need(needs)
	}
}

// Decide implements book.Command.
func (c *Cancel) Decide(b *book.Book) (_ bulk.Batch, err error) {
	batch := book.Batches.Get(b, c.About.ID)
	var details map[string]id.Session
	if c.Caller != nil {
		if _, err := c.Caller.Admit(b); err != nil {
			return bulk.Batch{}, err
		}
		details = c.Caller.Details()
	}
	switch {
	case batch.StopReason == transfer.Cancelled:
	case batch.Status() == bulk.Done:
		if c.Caller != nil { // an operator's refusal is recorded by the use case
			b.Record(c.Act.Declined(errDone.Code, details))
		}
		return batch, errDone
	case batch.StopReason == "":
		if batch, err = stop(b, batch, transfer.Cancelled); err != nil {
			return batch, err
		}
	}
	b.Record(c.Act.Allowed(details))
	return batch, nil
}

// stop fails the lines that have not started, frees their money, and ends a review that is pending.
func stop(b *book.Book, batch bulk.Batch, why transfer.Reason) (_ bulk.Batch, err error) {
	if batch.Waiting() {
		if batch, err = release(b, batch, batch.Held); err != nil {
			return batch, err
		}
	}
	batch.StopReason = why
	if batch.UnderReview() {
		batch.Review = risk.Cancelled
		if why == transfer.ReviewExpired {
			batch.Review = risk.Expired
		}
	}
	return save(b, batch), nil
}

func stopBySystem(b *book.Book, batch bulk.Batch, why transfer.Reason) (bulk.Batch, error) {
	b.Record(audit.BySystem("batches").Does("batch.stop", audit.On(batch.ID)).Allowed(map[string]transfer.Reason{"reason": why}))
	return stop(b, batch, why)
}

// release frees some of the money that a batch holds.
func release(b *book.Book, batch bulk.Batch, amount money.Amount) (bulk.Batch, error) {
	source, err := book.Accounts.Get(b, batch.Source).Release(amount, b.Now)
	if err == nil {
		book.Accounts.Put(b, source)
		batch.Held -= amount
	}
	return batch, err
}
