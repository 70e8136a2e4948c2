package clearing

import (
	"context"
	"log/slog"

	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/retail/payment"
)

// Result is what a command did with something that a network said about one of this bank's transfers.
type Result struct {
	Transfer transfer.Transfer
	Alerted  bool           // the transfer has just come to need an operator, for the reason in its Attention
	Order    *payment.Order // a new attempt, to be sent once the command has committed
	Refusal  rail.Refusal   // why a return was refused, if it was
}

// save stores a changed transfer. If it has just come to need an operator, that gets an audit record.
func save(b *book.Book, origin audit.Origin, before, after transfer.Transfer) Result {
	book.Transfers.Put(b, after)
	alerted := after.Attention != "" && after.Attention != before.Attention
	if alerted {
		b.Record(origin.Does("rail.alert", audit.On(after.ID)).Allowed(map[string]transfer.Attention{"attention": after.Attention}))
	}
	return Result{Transfer: after, Alerted: alerted}
}

// logAlert is called after the commit, because a command can run more than once.
func logAlert(ctx context.Context, log *slog.Logger, result Result) {
	if result.Alerted {
		log.ErrorContext(ctx, "a transfer needs an operator", "transfer_id", result.Transfer.ID, "attention", result.Transfer.Attention)
	}
}
