package bookkeeping

import (
	"cmp"
	"context"
	"fmt"

	"github.com/go-json-experiment/json"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/voucher"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

// Transaction is any ledger transaction. If no back end posted it, its voucher has no key and no words.
type Transaction struct {
	voucher.Voucher
	Kind       ledger.Kind
	Transfer   id.Transfer
	PostedBy   string // the back end's name
	ReversedBy id.Transaction
}

// ByBackEnd reports whether a back end posted the transaction.
func (t Transaction) ByBackEnd() bool { return !t.Key.BackEnd.IsZero() }

// Find returns a ledger transaction, whoever posted it.
func Find(ctx context.Context, db postgres.DB, wanted id.Transaction) (Transaction, error) {
	found, err := findAll(ctx, db, []id.Transaction{wanted})
	switch {
	case err != nil:
		return Transaction{}, err
	case len(found) == 0:
		return Transaction{}, cmp.Or(postgres.CheckNotArchived(ctx, db, "transaction", wanted), error(problem.Missing("transaction")))
	case found[0].ByBackEnd():
		return found[0], nil
	}
	t := found[0]
	entries, err := queries.On(db).ListEntriesOfTransaction(ctx, t.ID)
	for _, e := range entries {
		t.Legs = append(t.Legs, voucher.Leg{Account: e.AccountID, Direction: ledger.Direction(e.Direction), Amount: e.Amount, Sequence: e.SequenceNo})
	}
	return t, err
}

// findAll returns transactions newest first. Only those of back ends come with their legs.
func findAll(ctx context.Context, db postgres.DB, wanted []id.Transaction) ([]Transaction, error) {
	heads, err := queries.On(db).ListTransactionHeads(ctx, wanted)
	if err != nil {
		return nil, err
	}
	legs, err := tables.LegsOfVouchers(ctx, db, wanted)
	if err != nil {
		return nil, postgres.Explain(err)
	}
	found := make([]Transaction, len(heads))
	for i, h := range heads {
		request := voucher.Request{Currency: h.Currency, Description: h.Description, Legs: legs[h.ID], Reverses: h.Reverses}
		if err := json.Unmarshal(h.Metadata, &request.Metadata); err != nil {
			return nil, fmt.Errorf("read the metadata of %s: %w", h.ID, err)
		}
		found[i] = Transaction{
			Voucher: voucher.Voucher{ID: h.ID, Key: voucher.Key{BackEnd: h.ServiceID}, PostedAt: h.EffectiveAt, Request: request},
			Kind:    ledger.Kind(h.Kind), Transfer: h.TransferID, PostedBy: h.ServiceName, ReversedBy: h.ReversedBy,
		}
	}
	return found, nil
}
