package notification

import (
	"context"
	"encoding/binary"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
)

// MaxExamined is the most ledger transactions that one check looks at.
const MaxExamined = 2000

// Window is a range of ledger transactions. Their ids are in time order, so the
// primary key finds what was posted in a period, whenever it had been asked for.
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

// Check looks at a window's newest ledger transactions for transfers that lack a
// notification: one that is neither delivered, pending nor a dead letter.
func Check(ctx context.Context, db database, window Window, examine int) (found Findings, err error) {
	type posting struct {
		ID       id.Transaction
		Transfer id.Transfer
	}
	postings, err := postgres.All(ctx, db, pgx.RowToStructByPos[posting], `
		SELECT id, transfer_id FROM ledger_transactions WHERE id >= $1 AND id < $2 ORDER BY id DESC LIMIT $3`,
		window.From, window.Before, examine+1)
	if err != nil {
		return found, err
	}
	if len(postings) > examine {
		postings, found.Rest = postings[:examine], &Window{From: window.From, Before: postings[examine-1].ID}
	}
	transfers := make([]id.Transfer, len(postings))
	for i, p := range postings {
		transfers[i] = p.Transfer
	}
	found.Examined = len(postings)
	found.Missing, err = queue{db}.owedFor(ctx, transfers)
	return found, err
}
