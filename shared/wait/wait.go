// Package wait sleeps in a way that a shutdown can interrupt.
package wait

import (
	"context"
	"time"
)

// For reports whether the time passed before the context ended.
func For(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return ctx.Err() == nil
	case <-ctx.Done():
		return false
	}
}
