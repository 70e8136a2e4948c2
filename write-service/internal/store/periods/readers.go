package periods

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/wait"
)

const (
	lookEvery = 20 * time.Millisecond
	// No query takes this many looks to plan, unless it waits for a table. A reader that outlasts them, as a pg_dump does,
	// has its snapshot by then. Looks are counted, and not seconds, because a server that is paused plans nothing.
	longestPlanning = 250
)

// readersSQL returns the transactions that are using history, or only those among $1, and whether any of them waits for a table.
const readersSQL = `SELECT array_agg(virtualtransaction), coalesce(bool_or(waits), false) FROM (
	SELECT virtualtransaction, bool_or(locktype = 'relation' AND NOT granted) AS waits FROM pg_locks
	WHERE $1::text[] IS NULL OR virtualtransaction = ANY ($1)
	GROUP BY 1 HAVING bool_or(relation = ANY (partitioned_tables()::regclass[]) AND database = (SELECT oid FROM pg_database WHERE datname = current_database()))
) readers`

// awaitReaders waits for the transactions that are using history now. A query chooses its partitions before it takes its snapshot,
// so one that began before a partition was made could see a later commit's balances and miss its entries.
func awaitReaders(ctx context.Context, db *pgxpool.Pool) error {
	var readers []string
	for began, looks := time.Now(), 0; looks < longestPlanning; looks++ {
		var waits bool
		if err := db.QueryRow(ctx, readersSQL, readers).Scan(&readers, &waits); err != nil || len(readers) == 0 {
			return err
		}
		if waits && time.Since(began) > lockPatience {
			return fmt.Errorf("a query that uses history has waited for a table for %s, and could miss the next period's rows", lockPatience)
		}
		if waits {
			looks = 0
		}
		wait.For(ctx, lookEvery)
	}
	return nil
}
