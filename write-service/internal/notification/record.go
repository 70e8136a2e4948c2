package notification

import (
	"context"
	_ "embed"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
)

// Status is how far a notification has come.
type Status string

// The statuses.
const (
	Pending   Status = "pending"
	Delivered Status = "delivered" // the gateway has accepted it
	Dead      Status = "dead"      // it waits for an operator
)

// Statuses lists every status.
var Statuses = []Status{Pending, Delivered, Dead}

// Record is what became of a notification. Of a delivered one, only the time is kept.
type Record struct {
	ID        ID
	Status    Status
	ChangedAt time.Time
	NextTryAt *time.Time
	Tries     int
	LastError string
}

//go:embed sql/list.sql
var listSQL string

func scanRecord(row pgx.CollectableRow) (r Record, err error) {
	err = row.Scan(&r.ID.About, &r.ID.Kind, &r.Status, &r.ChangedAt, &r.NextTryAt, &r.Tries, &r.LastError)
	return r, err
}

// Of returns the notifications about a transfer or a device.
func Of(ctx context.Context, db postgres.Querier, about [16]byte) ([]Record, error) {
	return postgres.All(ctx, db, scanRecord, `SELECT $1::uuid, * FROM notifications_of($1) ORDER BY kind DESC`, about)
}

// Search is an operator's question. Its zero value finds every notification.
type Search struct {
	Status   Status
	Transfer *id.Transfer
}

// Find returns a page of the notifications that match, newest transfer first, and
// where the next page starts, if there is one.
func (s Search) Find(ctx context.Context, db postgres.Querier, after *ID, limit int) (page []Record, next *ID, err error) {
	if s.Transfer != nil {
		page, err = Of(ctx, db, *s.Transfer)
		page = slices.DeleteFunc(page, func(r Record) bool {
			return s.Status != "" && r.Status != s.Status || after != nil && r.ID.Kind >= after.Kind
		})
	} else {
		if after == nil {
			after = &ID{About: uuid.Max}
		}
		page, err = postgres.All(ctx, db, scanRecord, listSQL, s.Status, after.About, after.Kind, limit+1)
	}
	if len(page) > limit {
		page, next = page[:limit], &page[limit-1].ID
	}
	return page, next, err
}
