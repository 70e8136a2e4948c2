// Package ledgermark reads the mark of the ledger's newest commit. Whoever remembers a mark
// can later tell whether the ledger has gone back. The query is written by hand because it
// joins the pipeline of each commit, which one that sqlc generates cannot.
package ledgermark

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/contracts/events"
)

const selectMark = `SELECT epoch, server, written_by, record FROM ledger_mark`

// Mark is the newest commit that the ledger had at some moment.
type Mark struct {
	Epoch int64
	events.Mark
}

func (m *Mark) scan(row pgx.Row) error { return row.Scan(&m.Epoch, &m.Server, &m.Commit, &m.Record) }

// Read returns the ledger's mark.
func Read(ctx context.Context, conn *pgx.Conn) (m Mark, err error) {
	err = m.scan(conn.QueryRow(ctx, selectMark))
	return m, err
}

// Queue adds a read of the ledger's mark to a pipeline.
func Queue(pipeline *pgx.Batch, into *Mark) { pipeline.Queue(selectMark).QueryRow(into.scan) }
