package recovery

import (
	"context"

	"github.com/wonjang/wonjang/shared/batch"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

// The mode's cap is counted in the ledger, so it is the same however many instances there are, and needs no Redis.
// Callers who wait together share a round trip. A bank with no cap makes none.

var capLimits = batch.Limits{Waiting: 4096, Size: 4096, Workers: 1}

// UnderCap counts one transfer, and reports whether the mode's cap has room for it.
func (w *Watch) UnderCap(ctx context.Context) bool { return w.Room(ctx, 1) == 1 }

// Room counts some transfers against the mode's cap, or as many as it has room for, and returns that number.
func (w *Watch) Room(ctx context.Context, wanted int) int {
	if wanted == 0 || w.Terms().TransfersPerSecond == 0 {
		return wanted
	}
	granted, _ := w.capped.Do(ctx, wanted) // a ledger that cannot count has no room
	return granted
}

func (w *Watch) takeFromCap(calls []*batch.Call[int, int]) {
	ctx, cancel := context.WithTimeout(context.Background(), refreshBudget)
	defer cancel()
	var room int
	for _, call := range calls {
		room += call.In
	}
	var err error
	if perSecond := w.Terms().TransfersPerSecond; perSecond > 0 {
		room, err = queries.On(w.Pool).TakeFromCap(ctx, room, perSecond)
	}
	for _, call := range calls {
		granted := min(call.In, room)
		room -= granted
		call.Finish(granted, err)
	}
}
