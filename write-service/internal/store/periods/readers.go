package periods

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/wait"
)

// longestPlanning is far longer than any query takes to plan. A reader that outlasts it, as a pg_dump does, has its snapshot by then.
const longestPlanning = 5 * time.Second

// readersSQL returns the transactions that are using history, or only those among $1.
const readersSQL = `SELECT DISTINCT virtualtransaction FROM pg_locks
	WHERE relation = ANY (partitioned_tables()::regclass[]) AND ($1::text[] IS NULL OR virtualtransaction = ANY ($1))`

// awaitReaders waits for the transactions that are using history now. A query chooses its partitions before it takes its snapshot,
// so one that began before a partition was made could see a later commit's balances and miss its entries.
func awaitReaders(ctx context.Context, db postgres.Querier) (err error) {
	var readers []string
	for began := time.Now(); time.Since(began) < longestPlanning; wait.For(ctx, 20*time.Millisecond) {
		if readers, err = postgres.All(ctx, db, pgx.RowTo[string], readersSQL, readers); err != nil || len(readers) == 0 {
			return err
		}
	}
	return nil
}
