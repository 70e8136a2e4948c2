package agenda

import (
	"context"
	"time"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/telemetry"
	"github.com/wonjang/wonjang/shared/wait"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

const pageEvery = 2 * time.Second

// rescheduleStranded goes round the agenda, a page at a time, and brings forward the actions that
// are due later than any rule would put them. A clock that was ahead leaves such actions behind.
func (w *Worker) rescheduleStranded(ctx context.Context) {
	outage := telemetry.NewOutage(w.Dispatcher.Log, "looking for transfers that are due too late")
	for after := (id.Transfer{}); wait.For(ctx, pageEvery); {
		var err error
		after, err = w.reschedulePage(ctx, after)
		outage.Note(ctx, err)
	}
}

func (w *Worker) reschedulePage(ctx context.Context, after id.Transfer) (last id.Transfer, err error) {
	now, err := clock.Trusted()
	if err != nil {
		return after, err
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), queryTimeout)
	defer cancel()
	page, err := queries.On(w.Pool).RescheduleStrandedTransfers(ctx, queries.RescheduleStrandedTransfersParams{
		After: after, Now: now, MaxInquiries: w.Network.Inquiries.Tries,
		LongestWait: w.Network.Inquiries.LongestPause + 2*w.lease() + time.Minute,
	})
	if err != nil {
		return after, err
	}
	if page.Rescheduled > 0 {
		w.Dispatcher.Log.WarnContext(ctx, "transfers had been put off by a clock that was ahead, and are due again", "count", page.Rescheduled)
	}
	return page.Last, nil
}
