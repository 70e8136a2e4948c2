package outbox

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/postgres"
)

// NewEpoch tells every projection to start again. It is due after a restore or a
// promotion, when a projection may hold versions that the ledger has lost. It
// can also change the number of partitions; zero keeps it.
func NewEpoch(ctx context.Context, db postgres.Querier, partitions int) (epoch int64, err error) {
	epoch, err = postgres.One(ctx, db, "ledger", pgx.RowTo[int64], `
		UPDATE ledger_state
		SET epoch = greatest(epoch + 1, extract(epoch FROM now()) * 1000), partitions = coalesce(nullif($1, 0), partitions)
		WHERE only_row RETURNING epoch`, partitions)
	if err != nil {
		return 0, fmt.Errorf("start a new epoch: %w", err)
	}
	return epoch, nil
}
