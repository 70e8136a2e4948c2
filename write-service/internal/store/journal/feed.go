package journal

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/wait"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

// Commits end in any order, so the feed stops short of the lowest number that has not ended. That is
// usually a matter of milliseconds, and a short page waits for it, so that whoever has been told of a
// transaction finds it in the feed.
const (
	horizonPatience = time.Second
	horizonPoll     = 20 * time.Millisecond

	// overtaking is longer than a commit can be overtaken by those with higher numbers, which is twice its budget.
	overtaking = time.Minute
)

// ErrCursorLost is the answer to a cursor that has passed transactions which the ledger does not have.
var ErrCursorLost = problem.New(problem.Conflict, "cursor_lost",
	"The ledger lacks transactions that the feed gave up to this cursor, as it does after a restore. Go back to an earlier cursor, and discard what came after that one.")

// Cursor is a place in the feed. The zero cursor is before the first transaction.
//
// A restore loses the commits that ended last, which need not be those with the highest numbers. So it is not
// enough that the last transaction is still there. A cursor also counts those that may have ended after it.
type Cursor struct {
	Epoch  int64          `json:"e,omitzero"`
	Commit uint64         `json:"c,omitzero"`
	Last   id.Transaction `json:"t,omitzero"`

	Older   tally `json:"o,omitzero"` // goes back far enough
	Newer   tally `json:"n,omitzero"` // takes its place once it does too
	NewerAt int64 `json:"a,omitzero"` // the time of its first commit, in Unix seconds
}

// tally counts the transactions that a cursor has passed since the start of a commit.
type tally struct {
	Since uint64 `json:"s,omitzero"`
	Count uint32 `json:"n,omitzero"`
}

func (c *Cursor) pass(t Transaction) {
	if t.commit != c.Commit && t.At.Sub(time.Unix(c.NewerAt, 0)).Abs() > overtaking+time.Second {
		c.Older, c.Newer, c.NewerAt = c.Newer, tally{Since: t.commit}, t.At.Unix()
	}
	c.Older.Count++
	c.Newer.Count++
	c.Commit, c.Last = t.commit, t.ID
}

// check refuses a cursor whose transactions are not all in the ledger. It counts them only in a new epoch, which each restore starts.
func (c *Cursor) check(ctx context.Context, db postgres.DB, epoch int64) error {
	if c.Last.IsZero() {
		return nil
	}
	restored, expected := epoch != c.Epoch, int64(c.Older.Count)
	wanted := queries.CountTransactionsInFeedParams{FromCommit: c.Commit, ThroughCommit: c.Commit, ThroughID: c.Last, MaxRows: expected + 1}
	if restored {
		wanted.FromCommit = c.Older.Since
	}
	kept, err := queries.On(db).CountTransactionsInFeed(ctx, wanted)
	if err == nil && (!kept.Found || restored && kept.Transactions != expected) {
		return ErrCursorLost
	}
	return err
}

// FeedPage is the transactions that follow a cursor.
type FeedPage struct {
	Transactions []Transaction
	Next         Cursor
	More         bool // transactions that were committed before the page was asked for are still to come
}

// ReadFeed returns up to limit transactions.
func ReadFeed(ctx context.Context, pool *pgxpool.Pool, after Cursor, limit int) (FeedPage, error) {
	page, at, err := readFeed(ctx, pool, after, limit)
	newest := at.Newest
	if err != nil || page.More || at.Horizon > newest {
		return page, err
	}
	for started := time.Now(); at.Horizon <= newest && time.Since(started) < horizonPatience && wait.For(ctx, horizonPoll); {
		if at, err = readHorizon(ctx, pool); err != nil {
			return FeedPage{}, err
		}
	}
	page, at, err = readFeed(ctx, pool, after, limit)
	page.More = page.More || at.Horizon <= newest
	return page, err
}

// readFeed uses one connection, so that the ledger which it reads is the one that it has checked.
func readFeed(ctx context.Context, pool *pgxpool.Pool, after Cursor, limit int) (page FeedPage, at queries.GetFeedHorizonRow, err error) {
	conn, err := pool.Acquire(ctx)
	if err != nil {
		return page, at, postgres.Explain(err)
	}
	defer conn.Release()
	if at, err = readHorizon(ctx, conn); err != nil {
		return page, at, err
	}
	err = ifAttached(ctx, conn, func(end queries.GetArchiveEndRow) bool { return after.Commit < end.FirstCommit }, func() error {
		page, err = readPage(ctx, conn, at, after, limit)
		return err
	})
	return page, at, err
}

func readPage(ctx context.Context, conn *pgxpool.Conn, at queries.GetFeedHorizonRow, after Cursor, limit int) (page FeedPage, err error) {
	if err := after.check(ctx, conn, at.Epoch); err != nil {
		return page, err
	}
	headers, err := queries.On(conn).ListTransactionsInFeed(ctx, queries.ListTransactionsInFeedParams{
		AfterCommit: after.Commit, AfterID: after.Last, Horizon: at.Horizon, MaxRows: limit + 1,
	})
	if err != nil {
		return page, err
	}
	page = FeedPage{Next: after, More: len(headers) > limit}
	page.Next.Epoch = at.Epoch
	page.Transactions, err = complete(ctx, conn, headers[:min(len(headers), limit)])
	for _, t := range page.Transactions {
		page.Next.pass(t)
	}
	return page, err
}
