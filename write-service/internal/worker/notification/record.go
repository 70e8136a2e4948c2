package notification

import (
	"context"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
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

func recordFrom(row queries.ListNotificationsRow) Record {
	r := Record{ID: ID{row.Subject, Kind(row.Kind)}, Status: Status(row.Status), ChangedAt: row.ChangedAt, Tries: row.Tries, LastError: row.LastError}
	if !row.DueAt.IsZero() {
		r.NextTryAt = &row.DueAt
	}
	return r
}

// Of returns the notifications about a transfer or a device.
func Of(ctx context.Context, db postgres.DB, about [16]byte) ([]Record, error) {
	rows, err := queries.On(db).ListNotificationsAbout(ctx, about)
	records := make([]Record, len(rows))
	for i, row := range rows {
		records[i] = recordFrom(queries.ListNotificationsRow(row))
	}
	return records, err
}

// Search says which notifications an operator is looking for. Its zero value finds every notification.
type Search struct {
	Status   Status
	Transfer *id.Transfer
}

// Find returns a page of the notifications that match, newest transfer first, and
// where the next page starts, if there is one.
func (s Search) Find(ctx context.Context, db postgres.DB, after *ID, limit int) (page []Record, next *ID, err error) {
	if s.Transfer != nil {
		page, err = Of(ctx, db, *s.Transfer)
		page = slices.DeleteFunc(page, func(r Record) bool {
			return s.Status != "" && r.Status != s.Status || after != nil && r.ID.Kind >= after.Kind
		})
	} else {
		if after == nil {
			after = &ID{About: uuid.Max}
		}
		var rows []queries.ListNotificationsRow
		rows, err = queries.On(db).ListNotifications(ctx, queries.ListNotificationsParams{
			Status: string(s.Status), BeforeSubject: after.About, BeforeKind: string(after.Kind), MaxRows: limit + 1,
		})
		for _, row := range rows {
			page = append(page, recordFrom(row))
		}
	}
	if len(page) > limit {
		page, next = page[:limit], &page[limit-1].ID
	}
	return page, next, err
}
