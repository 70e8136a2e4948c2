package staff

import (
	"context"
	"slices"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/bookkeeping"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/operator"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/timeline"
	"github.com/wonjang/wonjang/write-service/internal/platform/ledgermodel"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
	"github.com/wonjang/wonjang/write-service/internal/worker/notification"
)

// ExplainedTransaction is a ledger transaction with what staff need in order to account for it.
type ExplainedTransaction struct {
	ledgermodel.Transaction
	Effects  []LegEffect // one for each leg
	Timeline []opsmodel.TimelineItem
}

// LegEffect is what came of a leg.
type LegEffect struct {
	SequenceNo   int64
	BalanceAfter money.Amount
	Notification string // its status, if there is one
}

func (s Services) explainTransaction(ctx context.Context, reader operator.Operator, wanted id.Transaction) (view ExplainedTransaction, err error) {
	t, err := bookkeeping.Find(ctx, s.Pool, wanted)
	if err != nil {
		return view, err
	}
	view.Transaction = transactionView(t, reader.SeesUnmasked())
	if view.Effects, err = s.effectsOf(ctx, t); err != nil {
		return view, err
	}
	items, err := timeline.OfObject(ctx, s.Pool, t.ID)
	if err != nil {
		return view, err
	}
	view.Timeline, err = s.timelineView(ctx, items)
	return view, err
}

func (s Services) effectsOf(ctx context.Context, t bookkeeping.Transaction) ([]LegEffect, error) {
	entries, err := queries.On(s.Pool).ListEntriesOfTransaction(ctx, t.ID)
	if err != nil {
		return nil, err
	}
	effects, legs := make([]LegEffect, len(t.Legs)), make([][16]byte, len(t.Legs))
	for i, leg := range t.Legs {
		legs[i] = leg.ID
		isEntry := func(e queries.ListEntriesOfTransactionRow) bool {
			return e.AccountID == leg.Account && e.SequenceNo == leg.Sequence
		}
		if at := slices.IndexFunc(entries, isEntry); at >= 0 {
			effects[i] = LegEffect{SequenceNo: leg.Sequence, BalanceAfter: entries[at].BalanceAfter}
		}
	}
	notifications, err := notification.Of(ctx, s.Pool, legs...)
	for _, n := range notifications {
		effects[slices.Index(legs, n.ID.About)].Notification = string(n.Status)
	}
	return effects, err
}

// findTransactionShownAs takes the transfer_id that a customer sees on an entry which has no transfer.
func (s Services) findTransactionShownAs(ctx context.Context, _ operator.Operator, shown id.Transfer) (id.Transaction, error) {
	return queries.Expecting("transfer", s.Pool).GetTransactionStoodFor(ctx, shown)
}

// findOpening returns the transaction that brought an account's balance from another core, or the zero id.
func (s Services) findOpening(ctx context.Context, _ operator.Operator, account id.Account) (id.Transaction, error) {
	return queries.On(s.Pool).GetOpeningOf(ctx, account)
}
