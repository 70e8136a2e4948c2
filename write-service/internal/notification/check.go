package notification

import (
	"context"
	"encoding/binary"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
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
// notification: one that is neither delivered, pending nor a dead letter.
func Check(ctx context.Context, db database, window Window, examine int) (found Findings, err error) {
	type candidate struct {
		ID       id.Transaction
		Transfer id.Transfer
		Device   id.Device
	}
	candidates, err := postgres.All(ctx, db, pgx.RowToStructByPos[candidate], `
		(SELECT id, transfer_id, NULL::uuid FROM ledger_transactions WHERE id >= $1 AND id < $2 ORDER BY id DESC LIMIT $3)
		UNION ALL
		(SELECT id, CASE status WHEN 'FAILED' THEN id END, NULL FROM transfers WHERE id >= $1 AND id < $2 ORDER BY id DESC LIMIT $3)
		UNION ALL
		(SELECT id, NULL, id FROM devices WHERE id >= $1 AND id < $2 ORDER BY id DESC LIMIT $3)
		ORDER BY id DESC LIMIT $3`,
		window.From, window.Before, examine+1)
	if err != nil {
		return found, err
	}
	if len(candidates) > examine {
		candidates, found.Rest = candidates[:examine], &Window{From: window.From, Before: candidates[examine-1].ID}
	}
	var examined subjects
	for _, c := range candidates {
		switch { // a transfer that has not failed is neither, since its postings speak for it
		case !c.Transfer.IsZero():
			examined.transfers = append(examined.transfers, c.Transfer)
		case !c.Device.IsZero():
			examined.devices = append(examined.devices, c.Device)
		}
	}
	found.Examined = len(candidates)
	found.Missing, err = queue{db}.owedAbout(ctx, examined)
	return found, err
}
