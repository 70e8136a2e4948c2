package main

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/store/audittrail"
	"github.com/wonjang/wonjang/write-service/internal/store/outbox"
)

type acceptClockCommand struct{ keyFlags }

func (c acceptClockCommand) Run(ctx context.Context, log *slog.Logger) error {
	pool, keys, err := c.open(ctx, "accept-clock")
	if err != nil {
		return err
	}
	defer pool.Close()
	var now time.Time
	err = pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) (err error) {
		if now, err = clock.Accept(ctx, tx); err != nil {
			return err
		}
		if _, err := outbox.NewEpoch(ctx, tx, 0); err != nil { // the times in Redis came from the clock as it was
			return err
		}
		return audittrail.Under(keys.Audit).Write(ctx, tx, now, audit.BySystem("accept-clock").Does("clock.accept", audit.Named("clock", "")).Allowed(nil))
	})
	if err != nil {
		return fmt.Errorf("accept the clock: %w", err)
	}
	log.InfoContext(ctx, "the database's time is accepted", "now", now.UTC())
	return nil
}
