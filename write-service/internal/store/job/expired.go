package job

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

const (
	keepSessions      = 24 * time.Hour // after they expire, so that staff can still look one up
	keepVerifications = 90 * 24 * time.Hour
)

// ForgetExpired is the job that deletes old sessions and verifications, which are not history.
func ForgetExpired(pool *pgxpool.Pool) Job {
	const batchSize, maxBatches = 200, 10_000
	return Job{Name: "forget_expired", Every: time.Minute, Work: func(ctx context.Context, _ Run) error {
		stored, now, pace := queries.On(pool), clock.Now(), NewPace(4, time.Second)
		if err := stored.DeleteExpiredConsoleSessions(ctx, now); err != nil {
			return err
		}
		if err := stored.DeleteOldVerifications(ctx, now.Add(-keepVerifications)); err != nil {
			return err
		}
		for range maxBatches {
			devices, err := stored.DeleteExpiredSessions(ctx, batchSize, now.Add(-keepSessions))
			if err != nil || devices == 0 {
				return err
			}
			pace.Rest(ctx)
		}
		return nil
	}}
}
