package payment

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/typed"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

// Search is an operator's question about every customer's transfers.
type Search struct {
	Filter
	Text           string // a transfer's id, key or reference, or an account's id or number
	NeedsAttention bool
}

// list answers a search that has no text.
func (s Search) list(ctx context.Context, pool *pgxpool.Pool, after *Position, limit int) ([]transfer.Transfer, *Position, error) {
	before, examine := id.Transfer(uuid.Max), s.examine(limit)
	if after != nil {
		before = after.ID
	}
	list := tables.ListTransfers
	switch {
	case s.NeedsAttention:
		list = tables.ListTransfersNeedingAttention
	case s.onlyOpen():
		list = tables.ListUnfinishedTransfers
	}
	archive, err := watchArchive(ctx, pool, id.Customer{})
	if err != nil {
		return nil, nil, err
	}
	candidates, err := list(ctx, pool, before, examine+1)
	page, next := s.page(candidates, examine, limit)
	if err == nil && next == nil && !s.NeedsAttention && !s.onlyOpen() {
		next, err = intoArchive(ctx, archive, placeOfLast(candidates))
	}
	return page, next, err
}

// Bookmark is where a search's next page starts. A text can be both a key and an
// account's number, and then the key's transfers come first.
type Bookmark struct {
	Listed *Position  `json:"listed,omitzero"` // among all transfers, or those of an account's owner
	Use    *uuid.UUID `json:"use,omitzero"`    // among the uses of a key
	Entry  int64      `json:"entry,omitzero"`  // among an account's entries
}

// Found is a page of a search.
type Found struct {
	Transfers []transfer.Transfer
	Account   id.Account // the customer's account that the text names, if it names one
	Next      *Bookmark
}

// Find returns a page of the transfers that match, newest first.
func (s Search) Find(ctx context.Context, pool *pgxpool.Pool, from Bookmark, limit int) (found Found, err error) {
	if s.Text == "" {
		var next *Position
		if found.Transfers, next, err = s.list(ctx, pool, from.Listed, limit); next != nil {
			found.Next = &Bookmark{Listed: next}
		}
		return found, err
	}
	if from.Entry == 0 {
		if found, err = s.named(ctx, pool, from.Use, limit); err != nil || found.Next != nil {
			return found, err
		}
	}
	byID, _ := id.Parse[id.Account](s.asID())
	number, _ := transfer.ParseAccountNumber(s.Text)
	accounts, err := tables.AccountsByIDOrNumber(ctx, pool, byID, cmp.Or(number, s.Text))
	if err != nil || len(accounts) == 0 && number == "" {
		return found, err
	}
	accounts = append(accounts, ledger.Account{Number: number}) // credits may have been refused for a number that is no account
	if !accounts[0].BelongsToBank() {
		found.Account = accounts[0].ID
	}
	more, next, err := s.ofAccount(ctx, pool, accounts[0], from, limit-len(found.Transfers), len(found.Transfers) > 0)
	found.Transfers, found.Next = append(found.Transfers, more...), next
	return found, err
}

// named returns the transfer whose id or reference the text is, and those whose key
// it is. The reference of a payment from another bank is its key.
func (s Search) named(ctx context.Context, pool *pgxpool.Pool, after *uuid.UUID, limit int) (found Found, err error) {
	var exact id.Transfer
	if after == nil {
		exact, _ = id.Parse[id.Transfer](s.asID())
		exact, after = cmp.Or(exact, transfer.ParseReference(s.asID()).Transfer), &uuid.Max
	}
	candidates, err := tables.TransfersByID(ctx, pool, exact)
	if err == nil && len(candidates) == 0 && !exact.IsZero() {
		err = postgres.CheckNotArchived(ctx, pool, "transfer", exact)
	}
	if err != nil {
		return found, err
	}
	keys := slices.Compact([]string{s.Text, typed.Normal(s.Text)}) // a key is stored as it was sent
	uses, err := tables.ListKeyUses(ctx, pool, keys, *after, limit+1)
	if err != nil {
		return found, err
	}
	if room := limit - len(candidates); len(uses) > room {
		if uses = uses[:room]; room > 0 {
			after = &uses[room-1].Digest
		}
		found.Next = &Bookmark{Use: new(*after)}
	}
	keyed, err := tables.WithTransfers(ctx, pool, uses, func(use tables.KeyUse) id.Transfer { return use.Transfer },
		func(_ tables.KeyUse, t transfer.Transfer) transfer.Transfer { return t })
	keyed = slices.DeleteFunc(keyed, func(t transfer.Transfer) bool { return !slices.Contains(keys, t.Key.Text) })
	slices.SortFunc(keyed, newestFirst)
	found.Transfers = slices.DeleteFunc(append(candidates, keyed...), func(t transfer.Transfer) bool { return !s.matches(t) })
	return found, err
}

// asID returns the text as an id or a reference is written, however it was pasted.
func (s Search) asID() string { return strings.ToLower(strings.TrimSpace(typed.Visible(s.Text))) }

func (s Search) matches(t transfer.Transfer) bool {
	return s.passes(t) && (!s.NeedsAttention || t.Attention != "")
}

func newestFirst(a, b transfer.Transfer) int {
	return cmp.Or(b.CreatedAt.Compare(a.CreatedAt), slices.Compare(b.ID[:], a.ID[:]))
}
