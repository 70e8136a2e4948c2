package seal

import (
	"context"
	"crypto/ed25519"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/postgres"
)

// Newest returns the highest number in the database, or zero.
func Newest(ctx context.Context, db postgres.Querier) (number int64, err error) {
	rows, _ := db.Query(ctx, `SELECT coalesce(max(number), 0) FROM checkpoints`) // rows reports the error
	if number, err = pgx.CollectOneRow(rows, pgx.RowTo[int64]); err != nil {
		return 0, fmt.Errorf("read the checkpoints: %w", err)
	}
	return number, nil
}

// After returns the database's first checkpoint after a number, unchecked. Its own
// number is zero if there is none.
func After(ctx context.Context, pool *pgxpool.Pool, after int64) (number int64, s Signed, err error) {
	err = pool.QueryRow(ctx, `SELECT number, statement, signature FROM checkpoints WHERE number > $1 ORDER BY number LIMIT 1`, after).
		Scan(&number, &s.Statement, &s.Signature)
	if err != nil && !errors.Is(err, pgx.ErrNoRows) {
		return 0, s, fmt.Errorf("read the checkpoints: %w", err)
	}
	return number, s, nil
}

// Find returns a checkpoint from the database, if key signed it.
func Find(ctx context.Context, pool *pgxpool.Pool, key ed25519.PublicKey, number int64) (Checkpoint, error) {
	found, signed, err := After(ctx, pool, number-1)
	if err != nil {
		return Checkpoint{}, err
	}
	if found != number {
		return Checkpoint{}, fmt.Errorf("the database lacks checkpoint %d", number)
	}
	c, err := Open(key, signed, number)
	if err != nil {
		return c, fmt.Errorf("the database's checkpoint %d %w", number, err)
	}
	return c, nil
}
