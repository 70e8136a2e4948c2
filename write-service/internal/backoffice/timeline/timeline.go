// Package timeline lists everything that happened to one transfer, from its steps, its ledger
// transactions, its audit records, its notifications and its reconciliation breaks.
package timeline

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/worker/notification"
)

// Item is one thing that happened.
type Item struct {
	At      time.Time
	Kind    string
	Details map[string]any
	// Operator is the pseudonym under which the audit trail has the operator who did it, if one did.
	Operator []byte
}

// Items with the same time, which were committed together, are listed in this order.
var kinds = []string{"auth", "risk", "limit", "operator", "rail", "state", "posting", "notification"}

// Of returns a transfer's timeline, oldest first.
func Of(ctx context.Context, pool *pgxpool.Pool, t transfer.Transfer) ([]Item, error) {
	audited, err := auditRecords(ctx, pool, t.ID)
	if err != nil {
		return nil, err
	}
	posted, err := postings(ctx, pool, t)
	if err != nil {
		return nil, err
	}
	notified, err := notification.Of(ctx, pool, t.ID)
	if err != nil {
		return nil, err
	}
	differences, err := breaks(ctx, pool, t.ID)
	if err != nil {
		return nil, err
	}
	return inOrder(slices.Concat(audited, steps(t), posted, notifications(notified), differences)), nil
}

// OfBatch returns what happened to a batch as a whole, oldest first. Each line that has started has a transfer's timeline.
func OfBatch(ctx context.Context, pool *pgxpool.Pool, batch id.Batch) ([]Item, error) {
	audited, err := auditRecords(ctx, pool, batch)
	if err != nil {
		return nil, err
	}
	notified, err := notification.Of(ctx, pool, batch)
	return inOrder(append(audited, notifications(notified)...)), err
}

func inOrder(items []Item) []Item {
	slices.SortStableFunc(items, func(a, b Item) int {
		return cmp.Or(a.At.Compare(b.At), cmp.Compare(slices.Index(kinds, a.Kind), slices.Index(kinds, b.Kind)))
	})
	return items
}

func steps(t transfer.Transfer) (items []Item) {
	for _, step := range t.Steps {
		item := Item{At: cmp.Or(step.At, t.CreatedAt).UTC(), Kind: "state", Details: map[string]any{"status": step.To}}
		if step.Reason != "" {
			item.Details["reason"] = step.Reason
		}
		items = append(items, item)
	}
	return items
}

// notifications shows each as it stands now, at the time when it last changed.
func notifications(records []notification.Record) (items []Item) {
	for _, r := range records {
		details := map[string]any{"notification_id": r.ID, "notification_kind": r.ID.Kind, "status": r.Status}
		if r.LastError != "" {
			details["tries"], details["last_error"] = r.Tries, r.LastError
		}
		items = append(items, Item{At: r.ChangedAt.UTC(), Kind: "notification", Details: details})
	}
	return items
}
