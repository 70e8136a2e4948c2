package staff

import (
	"context"

	"github.com/wonjang/wonjang/write-service/internal/platform/ledgermodel"
	"github.com/wonjang/wonjang/write-service/internal/store/journal"
)

// FeedCursor is a place in the feed.
type FeedCursor = journal.Cursor

// FeedStart says where the feed starts when there is no cursor.
type FeedStart struct{ SkipArchived bool }

// FeedPage is a page of the feed. Unlike a list, the feed has no last page.
type FeedPage struct {
	Items []ledgermodel.FeedTransaction
	Next  FeedCursor
	More  bool
}

func (s Services) readFeed(ctx context.Context, unmasked bool, wanted Selection[FeedStart, FeedCursor]) (_ FeedPage, err error) {
	var after FeedCursor
	if wanted.After != nil {
		after = *wanted.After
	} else if wanted.Filter.SkipArchived {
		if after, err = journal.AfterArchive(ctx, s.Pool); err != nil {
			return FeedPage{}, err
		}
	}
	page, err := journal.ReadFeed(ctx, s.Pool, after, wanted.Limit)
	items := viewsOf(page.Transactions, func(t journal.Transaction) ledgermodel.FeedTransaction { return feedView(t, unmasked) })
	return FeedPage{items, page.Next, page.More}, err
}

func feedView(t journal.Transaction, unmasked bool) ledgermodel.FeedTransaction {
	return ledgermodel.FeedTransaction{
		TransactionID: t.ID, Kind: string(t.Kind), Currency: t.Currency, PostedAt: t.At, TransferID: t.Transfer, Reverses: t.Reverses,
		Description: words(t.Description, unmasked), Metadata: metadataView(t.Metadata, unmasked),
		Legs: viewsOf(t.Legs, func(leg journal.Leg) ledgermodel.FeedLeg {
			return ledgermodel.FeedLeg{
				AccountID: leg.Account, AccountCode: leg.Code, Direction: ledgermodel.Direction(leg.Direction), Amount: leg.Amount,
				SequenceNo: leg.Sequence, BalanceAfter: leg.BalanceAfter, Description: words(leg.Description, unmasked),
			}
		}),
	}
}
