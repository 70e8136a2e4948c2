package timeline

import (
	"context"
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/interbank/reconcile"
)

const maxBreaks = 50

// breaks returns an item for each time that a break about a transfer was opened, confirmed or cleared.
func breaks(ctx context.Context, db postgres.DB, about id.Transfer) (items []Item, err error) {
	found, _, err := reconcile.BreakSearch{Transfer: &about}.Find(ctx, db, nil, maxBreaks)
	for _, b := range found {
		add := func(at time.Time, kind, action string, details map[string]any) {
			if details["action"], details["break_id"] = action, b.ID; !at.IsZero() {
				items = append(items, Item{At: at, Kind: kind, Details: details})
			}
		}
		add(b.OpenedAt, "rail", "break.open", map[string]any{"route": b.Route, "suggested_cause": b.Suggested, "amount": b.Amount, "currency": b.Currency})
		add(b.ConfirmedAt, "operator", "break.confirm", map[string]any{"cause": b.Cause, "operator_id": b.ConfirmedBy})
		add(b.ClearedAt, "rail", "break.clear", map[string]any{"reason": b.ClearedBecause})
	}
	return items, err
}
