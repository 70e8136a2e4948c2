package journal

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

// Epoch returns the ledger's epoch, for CheckEpoch.
func Epoch(ctx context.Context, db postgres.DB) (int64, error) {
	at, err := readHorizon(ctx, db)
	return at.Epoch, err
}

// CheckEpoch fails if the ledger may have been restored since it had an epoch. Pages that were
// read in between, with no snapshot to join them, might then be of two different ledgers.
func CheckEpoch(ctx context.Context, db postgres.DB, was int64) error {
	epoch, err := Epoch(ctx, db)
	if err == nil && epoch != was {
		return problem.ErrRecovering
	}
	return err
}

// readHorizon returns the ledger's epoch, and how far its commits have ended.
func readHorizon(ctx context.Context, db postgres.DB) (queries.GetFeedHorizonRow, error) {
	horizon, err := queries.On(db).GetFeedHorizon(ctx)
	if errors.Is(err, pgx.ErrNoRows) {
		return horizon, problem.ErrRecovering
	}
	return horizon, err
}
