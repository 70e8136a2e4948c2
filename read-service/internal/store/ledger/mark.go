package ledger

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/contracts/events"
	"github.com/wonjang/wonjang/read-service/internal/domain/readmodel"
	"github.com/wonjang/wonjang/shared/postgres"
)

// LacksCommit reports whether the database is without the commit that a mark names.
func (c *Clock) LacksCommit(ctx context.Context, mark events.Mark) (bool, error) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	return postgres.LacksCommit(ctx, c.pool, mark.Commit, mark.Record)
}

// queueMark gives each record the mark of the ledger's newest commit. It is queued after the
// queries for the records, so that the commit is no older than any of them.
func queueMark(pipeline *pgx.Batch, records map[string]readmodel.Record) {
	pipeline.Queue(`SELECT server, written_by, record FROM ledger_mark`).QueryRow(func(row pgx.Row) error {
		var mark events.Mark
		err := row.Scan(&mark.Server, &mark.Commit, &mark.Record)
		for key, record := range records {
			record.Mark = mark
			records[key] = record
		}
		return err
	})
}
