package main

import (
	"context"
	"errors"
	"time"

	"github.com/cenkalti/backoff/v5"
)

var errNotYet = errors.New("it did not happen in time")

// eventually tries until there is no error, or patience runs out.
func eventually(ctx context.Context, every time.Duration, try func() error) error {
	_, err := backoff.Retry(ctx, func() (struct{}, error) { return struct{}{}, try() },
		backoff.WithBackOff(backoff.NewConstantBackOff(every)), backoff.WithMaxElapsedTime(patience))
	return err
}
