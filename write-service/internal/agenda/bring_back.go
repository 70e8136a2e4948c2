package agenda

import (
	"context"
	_ "embed"
	"time"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/telemetry"
	"github.com/wonjang/wonjang/shared/wait"
)

const pageEvery = 2 * time.Second

//go:embed bring_back.sql
var bringBackSQL string

// bringBack goes round the agenda, a page at a time, for actions that are due later
// than any rule would put them. A clock that has since been set back leaves those.
func (w *Worker) bringBack(ctx context.Context) {
	outage := telemetry.NewOutage(w.Courier.Log, "looking for transfers that are due too late")
	for after := (id.Transfer{}); wait.For(ctx, pageEvery); {
		var err error
		after, err = w.bringBackPage(ctx, after)
		outage.Note(ctx, err)
	}
}

func (w *Worker) bringBackPage(ctx context.Context, after id.Transfer) (last id.Transfer, err error) {
	now, err := clock.Trusted()
	if err != nil {
		return after, err
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), queryBudget)
	defer cancel()
	longestWait := w.Network.Inquiries.LongestPause + 2*w.lease() + time.Minute
	var count int
	if err := w.Pool.QueryRow(ctx, bringBackSQL, [16]byte(after), now, longestWait, w.Network.Inquiries.Tries).Scan(&last, &count); err != nil {
		return after, err
	}
	if count > 0 {
		w.Courier.Log.WarnContext(ctx, "transfers had been put off by a clock that was ahead, and are due again", "count", count)
	}
	return last, nil
}
