package outbox

import (
	"context"
	"fmt"

	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

// NewEpoch tells every projection to start again. It is due after a restore or a
// promotion, when a projection may hold versions that the ledger has lost. It
// can also change the number of partitions; zero keeps it.
func NewEpoch(ctx context.Context, db postgres.DB, partitions int) (epoch int64, err error) {
	epoch, err = queries.Expecting("ledger", db).StartEpoch(ctx, partitions)
	if err != nil {
		return 0, fmt.Errorf("start a new epoch: %w", err)
	}
	return epoch, nil
}
