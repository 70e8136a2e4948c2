package payment

import (
	"cmp"
	"context"
	"slices"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

// ofAccount returns a page of the transfers from and to an account. No index has all of them, so it merges
// two lists. One is of the owner's transfers, which include those that never posted, and of the credits that were
// refused. The other is the account's entries, for everyone else's. An account that is only a number has refused credits alone.
func (s Search) ofAccount(ctx context.Context, pool *pgxpool.Pool, account ledger.Account, from Bookmark, limit int, pageHasOthers bool) ([]transfer.Transfer, *Bookmark, error) {
	examine := min(max(s.examine(limit), 4*limit), maxExamined)
	at := Bookmark{
		Listed: cmp.Or(from.Listed, new(Newest)),
		Entry:  cmp.Or(from.Entry, account.LastSequence+1),
	}
	archive, err := watchArchive(ctx, pool, account.Owner)
	if err != nil {
		return nil, nil, err
	}
	owners, err := ownedOrRefused(ctx, pool, account, *at.Listed, examine+1)
	if err != nil {
		return nil, nil, err
	}
	entries, posted, err := entriesBefore(ctx, pool, account.ID, at.Entry, examine+1)
	if err != nil {
		return nil, nil, err
	}

	var last *Bookmark
	if pageHasOthers || len(owners)+len(entries) > 0 {
		last = &at
	}

	// Each list has one more than may be examined, so one that runs out has ended.
	var page []transfer.Transfer
	for examined := 0; len(owners)+len(entries) > 0; examined++ {
		var t transfer.Transfer
		var belongs bool
		before := at
		if len(entries) == 0 || len(owners) > 0 && owners[0].CreatedAt.After(entries[0].PostedAt) {
			t, owners = owners[0], owners[1:]
			at.Listed = &Position{CreatedAt: t.CreatedAt.UTC(), ID: t.ID}
			belongs = t.Source == account.ID || t.DestinationAccount == account.ID || t.RefusedCredit() && t.Destination.AccountNumber == account.Number
		} else {
			e := entries[0]
			t, at.Entry, entries = posted[e.TransferID], e.SequenceNo, entries[1:]
			// An account may have several legs in a row in one transaction. The oldest stands for them all.
			oldestLeg := len(entries) == 0 || entries[0].TransactionID != e.TransactionID
			belongs = oldestLeg && e.TransactionID == t.Transaction && !listedFor(account.Owner, t)
		}
		belongs = belongs && s.matches(t)
		if examined == examine || belongs && len(page) == limit {
			return page, &before, nil
		}
		if belongs {
			page = append(page, t)
		}
	}
	if s.NeedsAttention || s.onlyOpen() {
		return page, nil, nil
	}
	next, err := intoArchive(ctx, archive, last)
	return page, next, err
}

// ownedOrRefused returns the transfers that involve an account's owner, and the credits that were refused for its number, as one list.
func ownedOrRefused(ctx context.Context, pool *pgxpool.Pool, account ledger.Account, before Position, limit int) ([]transfer.Transfer, error) {
	owned, err := tables.ListTransfersInvolving(ctx, pool, account.Owner, before.CreatedAt, before.ID, limit)
	if err != nil {
		return nil, err
	}
	refused, err := tables.ListRefusedCredits(ctx, pool, account.Number, before.CreatedAt, before.ID, limit)
	all := slices.CompactFunc(slices.SortedFunc(slices.Values(slices.Concat(owned, refused)), newestFirst), func(a, b transfer.Transfer) bool { return a.ID == b.ID })
	return all[:min(len(all), limit)], err
}

func listedFor(owner id.Customer, t transfer.Transfer) bool {
	return !owner.IsZero() && (t.Caller() == owner || t.Owner == owner || t.Recipient == owner)
}

type entry = queries.ListTransfersOfEntriesRow

// entriesBefore returns an account's entries, newest first, and their transfers.
func entriesBefore(ctx context.Context, pool *pgxpool.Pool, account id.Account, before int64, limit int) ([]entry, map[id.Transfer]transfer.Transfer, error) {
	entries, err := queries.On(pool).ListTransfersOfEntries(ctx, queries.ListTransfersOfEntriesParams{Account: account, Before: before, MaxRows: limit})
	if err != nil {
		return nil, nil, err
	}
	ids := make([]id.Transfer, len(entries))
	for i, e := range entries {
		ids[i] = e.TransferID
	}
	transfers, err := tables.TransfersByID(ctx, pool, ids...)
	byID := make(map[id.Transfer]transfer.Transfer, len(transfers))
	for _, t := range transfers {
		byID[t.ID] = t
	}
	return entries, byID, err
}
