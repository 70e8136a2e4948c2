package payment

import (
	"cmp"
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/ledger"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

// ofAccount returns a page of the transfers from and to an account. No index of
// transfers has the account, so it merges two lists: the owner's transfers, which
// include those that never posted, and the account's entries, for everyone else's.
func (s Search) ofAccount(ctx context.Context, pool *pgxpool.Pool, account ledger.Account, from Bookmark, limit int) ([]transfer.Transfer, *Bookmark, error) {
	examine := min(max(s.examine(limit), 4*limit), maxExamined)
	at := Bookmark{
		Listed: cmp.Or(from.Listed, new(newest)),
		Entry:  cmp.Or(from.Entry, account.LastSequence+1),
	}
	const older = ` = $1 AND (created_at, id) < ($2, $3) ORDER BY created_at DESC, id DESC LIMIT $4)`
	owners, err := postgres.All(ctx, pool, transfer.Scan, transfer.Select+`WHERE id = ANY (ARRAY(
		(SELECT id FROM transfers WHERE rail <> 'adjustment' AND caller_id`+older+` UNION ALL
		(SELECT id FROM transfers WHERE owner_id`+older+` UNION ALL
		(SELECT id FROM transfers WHERE recipient_id`+older+`)) ORDER BY created_at DESC, id DESC LIMIT $4`,
		account.Owner, at.Listed.CreatedAt, at.Listed.ID, examine+1)
	if err != nil {
		return nil, nil, err
	}
	entries, posted, err := entriesBefore(ctx, pool, account.ID, at.Entry, examine+1)
	if err != nil {
		return nil, nil, err
	}

	// Each list has one more than may be examined, so one that runs out has ended.
	var page []transfer.Transfer
	for examined := 0; len(owners)+len(entries) > 0; examined++ {
		var t transfer.Transfer
		var belongs bool
		before := at
		if len(entries) == 0 || len(owners) > 0 && owners[0].CreatedAt.After(entries[0].At) {
			t, owners = owners[0], owners[1:]
			at.Listed = &Position{CreatedAt: t.CreatedAt.UTC(), ID: t.ID}
			belongs = t.Source == account.ID || t.DestinationAccount == account.ID
		} else {
			t, at.Entry = posted[entries[0].Transfer], entries[0].Sequence
			belongs, entries = entries[0].Transaction == t.Transaction && !listedFor(account.Owner, t), entries[1:]
		}
		belongs = belongs && s.matches(t)
		if examined == examine || belongs && len(page) == limit {
			return page, &before, nil
		}
		if belongs {
			page = append(page, t)
		}
	}
	return page, nil, nil
}

func listedFor(owner id.Customer, t transfer.Transfer) bool {
	return !owner.IsZero() && (t.Caller() == owner || t.Owner == owner || t.Recipient == owner)
}

type entry struct {
	Sequence    int64
	At          time.Time
	Transaction id.Transaction
	Transfer    id.Transfer
}

// entriesBefore returns an account's entries, newest first, and their transfers.
func entriesBefore(ctx context.Context, pool *pgxpool.Pool, account id.Account, before int64, limit int) ([]entry, map[id.Transfer]transfer.Transfer, error) {
	entries, err := postgres.All(ctx, pool, pgx.RowToStructByPos[entry], `
		SELECT sequence_no, posted_at, transaction_id, (SELECT transfer_id FROM ledger_transactions WHERE id = transaction_id)
		FROM ledger_entries WHERE account_id = $1 AND sequence_no < $2 ORDER BY sequence_no DESC LIMIT $3`, account, before, limit)
	if err != nil {
		return nil, nil, err
	}
	ids := make([]id.Transfer, len(entries))
	for i, e := range entries {
		ids[i] = e.Transfer
	}
	transfers, err := postgres.All(ctx, pool, transfer.Scan, transfer.Select+`WHERE id = ANY($1)`, ids)
	byID := make(map[id.Transfer]transfer.Transfer, len(transfers))
	for _, t := range transfers {
		byID[t.ID] = t
	}
	return entries, byID, err
}
