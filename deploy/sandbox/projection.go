package sandbox

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/redisconn"
)

// awaitProjection waits until a watermark that was sent from now on has reached
// every partition in Redis, which shows that the whole way there is open.
func (b *Bank) awaitProjection(ctx context.Context) error {
	conn, err := pgx.Connect(ctx, b.OwnerURL())
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	var since time.Time
	var partitions int
	if err := conn.QueryRow(ctx, `SELECT now(), partitions FROM ledger_state`).Scan(&since, &partitions); err != nil {
		return err
	}
	projection, err := redisconn.Access{RedisURL: b.redisURL()}.Open(slog.New(slog.DiscardHandler))
	if err != nil {
		return err
	}
	defer projection.Close()

	for partition := range partitions {
		if _, err := backoff.Retry(ctx, func() (int64, error) {
			watermark, _ := projection.HGet(ctx, fmt.Sprintf("wonjang:{%d}", partition), "watermark").Int64()
			if watermark < since.UnixMicro() {
				return 0, fmt.Errorf("events are not reaching Redis; see the logs in %s", b.path("logs"))
			}
			return watermark, nil
		}, backoff.WithBackOff(backoff.NewConstantBackOff(25*time.Millisecond)), backoff.WithMaxElapsedTime(time.Minute)); err != nil {
			return err
		}
	}
	return nil
}
