package payment

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

// Find returns a transfer in which a customer has any Role.
func Find(ctx context.Context, pool *pgxpool.Pool, viewer id.Customer, wanted id.Transfer) (transfer.Transfer, error) {
	return postgres.One(ctx, pool, "transfer", transfer.Scan,
		transfer.Select+`WHERE id = $1 AND CASE WHEN $2 IN (caller_id, owner_id, recipient_id) THEN true END`, wanted, viewer) // CASE keeps the planner on the primary key
}

// Role is a customer's part in a transfer.
type Role string

// The roles.
const (
	Sender    Role = "sender"
	Owner     Role = "owner"     // of the account that a delegate sent from
	Recipient Role = "recipient" // of an escrow
)

// Filter narrows a list. Its zero value lets everything through.
type Filter struct {
	Role    Role // Sender if empty
	Open    bool
	Status  transfer.Status
	Account id.Account
	Key     string
}

// FilterByStatus returns the filter of a status, of "open", or of "" for any.
func FilterByStatus(text string) (Filter, error) {
	switch status := transfer.Status(text); {
	case status == "open":
		return Filter{Open: true}, nil
	case status == "" || slices.Contains(transfer.Statuses, status):
		return Filter{Status: status}, nil
	}
	return Filter{}, fmt.Errorf("must be open, or one of %v", transfer.Statuses)
}

func (f Filter) onlyOpen() bool { return f.Open || f.Status != "" && f.Status.Open() }

func (f Filter) passes(t transfer.Transfer) bool {
	return (!f.Open || t.Status().Open()) &&
		(f.Status == "" || t.Status() == f.Status) &&
		(f.Account.IsZero() || t.Source == f.Account)
}

// Position is a place in a customer's transfers, newest first.
type Position struct {
	CreatedAt time.Time   `json:"at"`
	ID        id.Transfer `json:"id"`
}

// newest comes before every transfer.
var newest = Position{CreatedAt: time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC), ID: id.Transfer{1}}

// maxExamined keeps a filter that seldom matches from reading all of a history.
// Its page may then be short, or empty, and still have a next one.
const maxExamined = 1000

func (f Filter) examine(limit int) int {
	if f.Status != "" || !f.Account.IsZero() || f.Open && (f.Role == Owner || f.Role == Recipient) {
		return maxExamined
	}
	return limit
}

// List returns a page of a customer's transfers, newest first, and where the
// next page starts, if there is one.
func List(ctx context.Context, pool *pgxpool.Pool, viewer id.Customer, filter Filter, after *Position, limit int) ([]transfer.Transfer, *Position, error) {
	examine := filter.examine(limit)
	if after == nil {
		after = new(newest)
	}
	const older = ` = $1 AND (created_at, id) < ($2, $3) ORDER BY created_at DESC, id DESC LIMIT $4`
	query, args := `WHERE rail <> 'adjustment' AND caller_id`+older, []any{viewer, after.CreatedAt, after.ID, examine + 1}
	switch {
	case filter.Key != "":
		query, args = `WHERE caller_id = $1 AND idempotency_key = $2`, []any{viewer, filter.Key}
	case filter.Role == Owner:
		query = `WHERE owner_id` + older
	case filter.Role == Recipient:
		query = `WHERE recipient_id` + older
	case filter.onlyOpen():
		query = `WHERE status IN ('RECEIVED', 'VALIDATED', 'RESERVED', 'UNKNOWN') AND caller_id` + older
	}
	candidates, err := postgres.All(ctx, pool, transfer.Scan, transfer.Select+query, args...)
	page, next := filter.page(candidates, examine, limit)
	return page, next, err
}

// page takes one more candidate than it may examine, which shows that there is a next page.
func (f Filter) page(candidates []transfer.Transfer, examine, limit int) (page []transfer.Transfer, next *Position) {
	for i, t := range candidates {
		passes := f.passes(t)
		if i == examine || passes && len(page) == limit {
			last := candidates[i-1]
			return page, &Position{CreatedAt: last.CreatedAt.UTC(), ID: last.ID}
		}
		if passes {
			page = append(page, t)
		}
	}
	return page, nil
}
