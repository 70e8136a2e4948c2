package groupcommit

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/past"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
)

// afterCutoff keeps a commit out of the past that may have been reported already, when the clock has taken a small step back.
func afterCutoff(now, cutoff time.Time) time.Time {
	if now.After(cutoff) || cutoff.After(now.Add(past.MaxLead)) {
		return now
	}
	return cutoff.Add(time.Microsecond)
}

// keepInOrder sees to it that no account's entries go back in time. After a small step
// of the clock, the book's time is that of its latest account. An account that is further
// ahead keeps its time to itself, or the future would spread from account to account.
func keepInOrder(ctx context.Context, conn *pgxpool.Conn, b *book.Book) error {
	var postdated []id.Account
	latest := b.Now.Add(clock.Tolerance)
	for account := range book.Accounts.Loaded(b) {
		switch {
		case account.UpdatedAt.After(latest):
			postdated = append(postdated, account.ID)
		case account.UpdatedAt.After(b.Now):
			b.Now = account.UpdatedAt
		}
	}
	b.Now = b.Now.UTC()
	if len(postdated) == 0 {
		return nil
	}
	return backToLastEntry(ctx, conn, b, postdated)
}

// backToLastEntry takes accounts' times as far back as their entries allow.
func backToLastEntry(ctx context.Context, conn *pgxpool.Conn, b *book.Book, accounts []id.Account) error {
	var key id.Account
	var at time.Time
	rows, _ := conn.Query(ctx, `SELECT id, coalesce((SELECT posted_at FROM ledger_entries WHERE account_id = a.id AND sequence_no = a.last_sequence_no), $2)
		FROM accounts a WHERE id = ANY($1)`, accounts, b.Now)
	_, err := pgx.ForEachRow(rows, []any{&key, &at}, func() error {
		account := book.Accounts.Get(b, key)
		account.UpdatedAt = at.UTC()
		book.Accounts.Load(b, &account)
		return nil
	})
	if err != nil {
		return fmt.Errorf("read the times of last entries: %w", err)
	}
	return nil
}
