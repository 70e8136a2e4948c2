package seal

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/keyfile"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

// Newest returns the number of the database's newest checkpoint, or zero if it has none.
func Newest(ctx context.Context, db postgres.DB) (int64, error) {
	number, err := queries.On(db).GetNewestCheckpointNumber(ctx)
	if err != nil {
		return 0, fmt.Errorf("read the checkpoints: %w", err)
	}
	return number, nil
}

// After returns the database's first checkpoint after a number, without checking its signature.
// The number that it returns is zero if there is none.
func After(ctx context.Context, db postgres.DB, after int64) (number int64, s Signed, err error) {
	row, err := queries.On(db).GetCheckpointAfter(ctx, after)
	if err != nil && !errors.Is(err, pgx.ErrNoRows) {
		return 0, s, fmt.Errorf("read the checkpoints: %w", err)
	}
	return row.Number, Signed{Statement: row.Statement, Signature: row.Signature}, nil
}

// Find returns a checkpoint from the database, if one of the keys signed it.
func Find(ctx context.Context, db postgres.DB, keys keyfile.Ring, number int64) (Checkpoint, error) {
	found, signed, err := After(ctx, db, number-1)
	if err != nil {
		return Checkpoint{}, err
	}
	if found != number {
		return Checkpoint{}, fmt.Errorf("the database lacks checkpoint %d", number)
	}
	c, err := Open(keys, signed, number)
	if err != nil {
		return c, fmt.Errorf("the database's checkpoint %d %w", number, err)
	}
	return c, nil
}
