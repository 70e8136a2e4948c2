package ledger

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/contracts/events"
	"github.com/wonjang/wonjang/shared/postgres"
)

// Lacks reports whether the database is without the commit that a mark names.
func (c *Clock) Lacks(ctx context.Context, mark events.Mark) (bool, error) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	return postgres.LacksCommit(ctx, c.pool, mark.Commit, mark.Record)
}

// queueMark comes after the queries for facts, so that its commit is no older than any of them.
func queueMark(pipeline *pgx.Batch, facts map[string]Fact) {
	pipeline.Queue(`SELECT server, written_by, record FROM ledger_mark`).QueryRow(func(row pgx.Row) error {
		var mark events.Mark
		err := row.Scan(&mark.Server, &mark.Commit, &mark.Record)
		for key, fact := range facts {
			fact.Mark = mark
			facts[key] = fact
		}
		return err
	})
}
