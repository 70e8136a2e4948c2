package timeline

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

// maxRecords bounds the audit records of a transfer that was inquired about again and again. The newest are kept.
const maxRecords = 2000

// OfObject returns what has been asked and done about something that is not a transfer, such as a hold, oldest first.
func OfObject(ctx context.Context, pool *pgxpool.Pool, object [16]byte) ([]Item, error) {
	return auditRecords(ctx, pool, object)
}

// auditRecords returns the items that an object's audit records stand for, oldest first.
func auditRecords(ctx context.Context, pool *pgxpool.Pool, object [16]byte) (items []Item, err error) {
	records, err := queries.On(pool).ListAuditEventsOf(ctx, object, maxRecords)
	if err != nil {
		return nil, err
	}
	for _, record := range slices.Backward(records) {
		more, err := itemsOf(record)
		if err != nil {
			return nil, err
		}
		items = append(items, more...)
	}
	return items, nil
}

// itemsOf returns the items that one audit record stands for.
func itemsOf(r queries.ListAuditEventsOfRow) ([]Item, error) {
	var details map[string]jsontext.Value // kept as written, so that no amount passes through a float
	if err := json.Unmarshal(r.Details, &details); err != nil {
		return nil, err
	}
	item := func(kind string, members map[string]any, more ...string) Item {
		for _, name := range more {
			if value, recorded := details[name]; recorded {
				members[name] = value
			}
		}
		return Item{At: r.OccurredAt, Kind: kind, Details: members}
	}
	if r.Action == "transfer.send" {
		var limits [3]jsontext.Value // as package payment stores them
		if json.Unmarshal(details["limits"], &limits) == nil {
			details["per_transfer"], details["daily"], details["used"] = limits[0], limits[1], limits[2]
		}
		limit := item("limit", map[string]any{"exceeded": r.ReasonCode == "limit_exceeded"}, "per_transfer", "daily", "used", "recipient", "delegate")
		// Nobody signs in for a standing order's payment, and only the order was graded.
		if details["session_id"] == nil && strings.HasPrefix(r.CorrelationID, id.StandingOrder{}.Prefix()) {
			return []Item{item("auth", map[string]any{"action": "standing_order.pay", "decision": r.Decision, "correlation_id": r.CorrelationID}), limit}, nil
		}
		return []Item{
			item("auth", map[string]any{"correlation_id": r.CorrelationID}, "session_id", "delegation_id", "signature"),
			item("risk", map[string]any{"grade": "allow"}, "grade", "rules", "shadow"),
			limit,
		}, nil
	}
	if r.Action == "batch.submit" || r.Action == "standing_order.create" {
		return []Item{
			item("auth", map[string]any{"action": r.Action, "decision": r.Decision, "correlation_id": r.CorrelationID}, "session_id", "delegation_id", "signature"),
			item("risk", map[string]any{"grade": "allow"}, "grade", "rules", "shadow"),
		}, nil
	}
	kind, members := "operator", map[string]any{"action": r.Action, "actor": r.ActorType, "correlation_id": r.CorrelationID, "decision": r.Decision}
	switch {
	case strings.HasPrefix(r.Action, "rail."):
		kind = "rail"
	case r.ActorType == "customer":
		kind = "auth"
	case r.Action == "review.expire" || r.Action == "transfer.execute":
		return nil, nil // the step that it led to is already an item
	}
	if r.ActorType == "system" {
		delete(members, "decision") // a call has an outcome instead
	}
	if name, isBackEnd := audit.BackEndNamedBy(r.ActorType); isBackEnd {
		members["actor"], members["service_name"] = "service", name
	}
	if r.ReasonCode != "" {
		members["reason"] = r.ReasonCode
	}
	only := item(kind, members, slices.Collect(maps.Keys(details))...)
	if r.ActorType == "operator" {
		only.Operator = r.ActorToken
	}
	return []Item{only}, nil
}
