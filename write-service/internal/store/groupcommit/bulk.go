package groupcommit

import (
	"log/slog"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/write-service/internal/domain/book"
)

// ChunkSize is how many payments of bulk work go in one commit. Whoever needs one of their accounts waits for that commit.
const ChunkSize = 125

// StartBulk returns another running committer, for batches and standing orders. The pool is for it alone. A chunk takes
// much longer than a customer's transfer, so c's commands never queue behind one, nor behind another command that waits for one.
func (c *Committer) StartBulk(pool *pgxpool.Pool, log *slog.Logger) *Committer {
	bulk := Start(pool, c.trail, log)
	bulk.Observe, bulk.announceTo = c.Observe, c
	return bulk
}

// announce tells the customers' committer which rows a bulk commit has locked, until what it returns is called.
func (c *Committer) announce(b *book.Book) (withdraw func()) {
	if c.announceTo == nil {
		return func() {}
	}
	locked := book.New() // a copy, since the commands are about to change b
	for account := range book.Accounts.Loaded(b) {
		book.Accounts.Load(locked, account)
	}
	for customer := range book.Customers.Loaded(b) {
		book.Customers.Load(locked, customer)
	}
	c.announceTo.lockedByBulk.Store(locked)
	return func() { c.announceTo.lockedByBulk.CompareAndSwap(locked, nil) }
}

// runFirstTries sends the calls that would wait for bulk work to the lane of retries, and runs the rest.
func (c *Committer) runFirstTries(calls []*call, decided startNext) {
	if locked := c.lockedByBulk.Load(); locked != nil {
		var free, blocked []*call
		for _, call := range calls {
			if clashes(locked, call.In) {
				blocked = append(blocked, call)
			} else {
				free = append(free, call)
			}
		}
		fail(blocked, errRowTaken)
		calls = free
	}
	if len(calls) > 0 {
		c.runBatch(calls, decided)
	}
}
