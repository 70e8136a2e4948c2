package notification

import (
	"context"
	"encoding/binary"
	"slices"
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

// MaxExamined is the most ledger transactions, transfers and devices that one check looks at.
const MaxExamined = 2000

// Window is a range of ledger transactions, transfers and devices. Their ids are in time order, so
// the primary keys find what was posted or enrolled in a period, whenever it had been asked for. A
// failure has no posting, and is found in the period in which its transfer was asked for.
type Window struct {
	From   id.Transaction `json:"from"`
	Before id.Transaction `json:"before"`
}

// Between returns the window of what was posted from one time and before another.
func Between(from, to time.Time) Window { return Window{firstAt(from), firstAt(to)} }

// firstAt returns an id below every one that is made at a time or later.
func firstAt(at time.Time) (first id.Transaction) {
	binary.BigEndian.PutUint64(first[:], uint64(max(at.UnixMilli(), 1))<<16) // a version 7 UUID starts with 48 bits of milliseconds
	return first
}

// Findings are the result of one check.
type Findings struct {
	Examined int
	Missing  []Notification
	Rest     *Window // what is left to check, if anything is
}

// Check looks at a window's newest postings, failures and devices for those that lack a
// notification: one that is not delivered, pending, dead or discarded.
func Check(ctx context.Context, db postgres.DB, window Window, examine int) (found Findings, err error) {
	candidates, err := queries.On(db).ListNotificationSubjects(ctx, queries.ListNotificationSubjectsParams{
		First: window.From, Before: window.Before, MaxRows: examine + 1,
	})
	if err != nil {
		return found, err
	}
	var examined subjects
	for i, c := range candidates {
		if examine <= 0 {
			found.Rest = &Window{From: window.From, Before: candidates[i-1].ID}
			break
		}
		examine -= max(1, c.Legs/2) // a transfer has two
		found.Examined++
		switch device := id.Device(c.DeviceID); {
		case !c.TransferID.IsZero():
			examined.transfers = append(examined.transfers, c.TransferID)
		case !device.IsZero():
			examined.devices = append(examined.devices, device)
		case c.IsBatch:
			examined.batches = append(examined.batches, id.Batch(c.ID))
		case c.Legs > 0:
			examined.transactions = append(examined.transactions, c.ID)
		}
	}
	found.Missing, err = notTakenUp(ctx, db, examined)
	found.Missing = slices.DeleteFunc(found.Missing, func(n Notification) bool { return n.superseded })
	return found, err
}
