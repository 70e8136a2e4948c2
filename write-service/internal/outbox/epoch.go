package outbox

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5/pgxpool"
)

// NewEpoch tells every projection to start again. It is due after a restore or a
// promotion, when a projection may hold versions that the ledger has lost. It
// can also change the number of partitions; zero keeps it.
func NewEpoch(ctx context.Context, pool *pgxpool.Pool, partitions int) (epoch int64, err error) {
	err = pool.QueryRow(ctx, `
		UPDATE ledger_state
		SET epoch = greatest(epoch + 1, extract(epoch FROM now()) * 1000), partitions = coalesce(nullif($1, 0), partitions)
		WHERE only_row RETURNING epoch`, partitions).Scan(&epoch)
	if err != nil {
		return 0, fmt.Errorf("start a new epoch: %w", err)
	}
	return epoch, nil
}
