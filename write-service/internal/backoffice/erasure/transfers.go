package erasure

import (
	"context"
	"iter"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/store/periods"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

// pageSize is how many transfers are locked at once.
const pageSize = 500

// pages yields transfers some at a time, or an error and nothing more.
type pages = iter.Seq2[[]id.Transfer, error]

// transfersOf yields every transfer that a customer had a part in, some of them twice. No one index has them all.
func transfersOf(ctx context.Context, pool *pgxpool.Pool, c customer.Customer) pages {
	return func(yield func([]id.Transfer, error) bool) {
		accounts, err := tables.AccountsByID(ctx, pool, c.Accounts)
		if err != nil {
			yield(nil, err)
			return
		}
		sources := []pages{newestFirst(ctx, pool, c.ID, tables.ListTransfersInvolving)}
		var numbers []string
		for _, account := range accounts {
			numbers = append(numbers, account.Number)
			sources = append(sources, postedTo(ctx, pool, account), newestFirst(ctx, pool, account.Number, tables.ListRefusedCredits))
		}
		sources = append(sources, func(yield func([]id.Transfer, error) bool) { yield(periods.KeptTransfersTo(ctx, pool, numbers)) })
		for _, source := range sources {
			for page, err := range source {
				if !yield(page, err) || err != nil {
					return
				}
			}
		}
	}
}

// newestFirst yields all of one of the lists that are kept in order of time.
func newestFirst[Key any](ctx context.Context, pool *pgxpool.Pool, of Key,
	list func(context.Context, postgres.Querier, Key, time.Time, id.Transfer, int) ([]transfer.Transfer, error),
) pages {
	return func(yield func([]id.Transfer, error) bool) {
		beforeTime, beforeID := time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC), id.New[id.Transfer]()
		for {
			transfers, err := list(ctx, pool, of, beforeTime, beforeID, pageSize)
			page := make([]id.Transfer, len(transfers))
			for i, t := range transfers {
				page[i], beforeTime, beforeID = t.ID, t.CreatedAt, t.ID
			}
			if !yield(page, err) || len(page) < pageSize {
				return
			}
		}
	}
}

// postedTo yields the transfers that have an entry on an account. The account is closed, so it gets no more.
func postedTo(ctx context.Context, pool *pgxpool.Pool, account ledger.Account) pages {
	return func(yield func([]id.Transfer, error) bool) {
		for after := int64(0); after < account.LastSequence; after += pageSize {
			if !yield(queries.On(pool).ListTransfersPostedTo(ctx, queries.ListTransfersPostedToParams{Account: account.ID, After: after, Through: after + pageSize})) {
				return
			}
		}
	}
}
