// Package timeline tells one transfer's story, from its steps, its ledger
// transactions, its audit records and its notifications.
package timeline

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/notification"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

// maxRecords keeps the newest records of a transfer that was asked about without end.
const maxRecords = 2000

// Item is one thing that happened.
type Item struct {
	At      time.Time      `json:"at"`
	Kind    string         `json:"kind"`
	Details map[string]any `json:",embed"`
}

// Things that commit together are told in this order.
var kinds = []string{"auth", "risk", "limit", "operator", "rail", "state", "posting", "notification"}

// Of returns a transfer's timeline, oldest first.
func Of(ctx context.Context, pool *pgxpool.Pool, t transfer.Transfer) ([]Item, error) {
	records, err := postgres.All(ctx, pool, scanRecord, `
		SELECT occurred_at, actor_type, action, decision, reason_code, correlation_id, details
		FROM audit_events WHERE object_id = $1 ORDER BY id DESC LIMIT $2`, t.ID, maxRecords)
	if err != nil {
		return nil, err
	}
	postings, err := postgres.All(ctx, pool, func(row pgx.CollectableRow) (Item, error) { return scanPosting(row, t) },
		`SELECT id, kind, effective_at FROM ledger_transactions WHERE transfer_id = $1 ORDER BY id`, t.ID)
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
	slices.Reverse(records)
	items := slices.Concat(slices.Concat(records...), steps(t), postings, notifications(notified), differences)
	slices.SortStableFunc(items, func(a, b Item) int {
		return cmp.Or(a.At.Compare(b.At), cmp.Compare(slices.Index(kinds, a.Kind), slices.Index(kinds, b.Kind)))
	})
	return items, nil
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

func scanPosting(row pgx.CollectableRow, t transfer.Transfer) (Item, error) {
	var transaction id.Transaction
	var kind string
	var at time.Time
	err := row.Scan(&transaction, &kind, &at)
	switch refund := t.Network.Refund; {
	case kind == "recovery" && refund != nil:
		t.Amount = refund.Recovered
	case kind == "repayment" && refund != nil:
		t.Amount = refund.Repaid
	case kind == "advance" || kind == "repayment":
		t.Amount = t.Network.Receivable
	}
	return Item{At: at.UTC(), Kind: "posting", Details: map[string]any{
		"transaction_id": transaction, "transaction_kind": kind, "amount": t.Amount, "currency": t.Currency,
	}}, err
}

// scanRecord returns the items that one audit record stands for.
func scanRecord(row pgx.CollectableRow) ([]Item, error) {
	var at time.Time
	var actor, action, decision, reason, correlation string
	var stored []byte
	var details map[string]jsontext.Value // kept as written, so that no amount passes through a float
	if err := row.Scan(&at, &actor, &action, &decision, &reason, &correlation, &stored); err != nil {
		return nil, err
	}
	if err := json.Unmarshal(stored, &details); err != nil {
		return nil, err
	}
	item := func(kind string, members map[string]any, more ...string) Item {
		for _, name := range more {
			if value, recorded := details[name]; recorded {
				members[name] = value
			}
		}
		return Item{At: at.UTC(), Kind: kind, Details: members}
	}
	if action == "transfer.send" {
		var limits [3]jsontext.Value // as package payment stores them
		if json.Unmarshal(details["limits"], &limits) == nil {
			details["per_transfer"], details["daily"], details["used"] = limits[0], limits[1], limits[2]
		}
		return []Item{
			item("auth", map[string]any{"correlation_id": correlation}, "session_id", "delegation_id", "signature"),
			item("risk", map[string]any{"grade": "allow"}, "grade", "rules", "shadow"),
			item("limit", map[string]any{"exceeded": reason == "limit_exceeded"}, "per_transfer", "daily", "used", "recipient", "delegate"),
		}, nil
	}
	kind, members := "operator", map[string]any{"action": action, "actor": actor, "correlation_id": correlation, "decision": decision}
	switch {
	case strings.HasPrefix(action, "rail."):
		kind = "rail"
	case actor == "customer":
		kind = "auth"
	case action == "review.expire" || action == "transfer.execute":
		return nil, nil // the step that it led to says as much
	}
	if actor == "system" {
		delete(members, "decision") // a call has an outcome instead
	}
	if reason != "" {
		members["reason"] = reason
	}
	return []Item{item(kind, members, slices.Collect(maps.Keys(details))...)}, nil
}
