package theft

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

// Lately is how far back a thief's transfers are looked for.
const Lately = 7 * 24 * time.Hour

const (
	sentExamined = 1000
	sentShown    = 100
)

// SentLately returns what some revoked devices have sent in the last week, and what the delegates whom they
// chose have sent. It is newest first, and leaves out what failed. A transfer whose device is not known is included.
func SentLately(ctx context.Context, pool *pgxpool.Pool, owner id.Customer, revoked []id.Device) ([]transfer.Transfer, error) {
	if len(revoked) == 0 {
		return nil, nil
	}
	sent, err := tables.TransfersSince(ctx, pool, owner, revoked, clock.Now().Add(-Lately), sentExamined)
	if err != nil {
		return nil, err
	}
	// A transfer that went at once does not keep its device. The audit trail names its session, and that session's device.
	var own [][16]byte
	for _, t := range sent {
		if t.Caller() == owner {
			own = append(own, t.ID)
		}
	}
	sessionOf, err := audited[id.Session](ctx, pool, own, "transfer.send", "session_id")
	if err != nil {
		return nil, err
	}
	deviceOf, err := audited[id.Device](ctx, pool, slices.Collect(maps.Values(sessionOf)), "session.start", "device_id")
	sent = slices.DeleteFunc(sent, func(t transfer.Transfer) bool {
		device, known := deviceOf[sessionOf[t.ID]]
		return known && !slices.Contains(revoked, device)
	})
	return sent[:min(len(sent), sentShown)], err
}

// audited returns the id that the audit record of an action on each of some objects has as a member of its details.
func audited[T id.Any](ctx context.Context, pool *pgxpool.Pool, objects [][16]byte, action, member string) (map[[16]byte][16]byte, error) {
	rows, err := queries.On(pool).ListAuditDetail(ctx, queries.ListAuditDetailParams{Objects: objects, Action: action, Member: member})
	found := map[[16]byte][16]byte{}
	for _, row := range rows {
		if named, err := id.Parse[T](row.Value); err == nil {
			found[row.ObjectID] = [16]byte(named)
		}
	}
	return found, err
}
