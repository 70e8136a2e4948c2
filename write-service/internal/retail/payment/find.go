package payment

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

// Find returns a transfer in which a customer has any Role.
func Find(ctx context.Context, pool *pgxpool.Pool, viewer id.Customer, wanted id.Transfer) (transfer.Transfer, error) {
	return tables.FindTransferSeenBy(ctx, pool, viewer, wanted)
}

// SideOf returns the side from which a customer may see a transfer, which is Sender or Recipient, or "" if they may not.
// Whoever has it in the history of an account may open it.
func SideOf(viewer customer.Customer, t transfer.Transfer) Role {
	switch {
	case viewer.ID == t.Caller() || viewer.ID == t.Owner || t.Booked() && viewer.MaySee(t.Source):
		return Sender
	case viewer.ID == t.Recipient || t.Booked() && viewer.MaySee(t.DestinationAccount):
		return Recipient
	}
	return ""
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

// Newest comes before every transfer.
var Newest = Position{CreatedAt: time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC), ID: id.Transfer{1}}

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
		after = new(Newest)
	}
	archive, err := watchArchive(ctx, pool, viewer)
	if err != nil {
		return nil, nil, err
	}
	candidates, err := filter.candidates(ctx, pool, viewer, *after, examine+1)
	page, next := filter.page(candidates, examine, limit)
	if err == nil && next == nil && !filter.onlyOpen() && filter.Key == "" {
		next, err = intoArchive(ctx, archive, placeOfLast(candidates))
	}
	return page, next, err
}

func placeOfLast(transfers []transfer.Transfer) *Position {
	if len(transfers) == 0 {
		return nil
	}
	last := transfers[len(transfers)-1]
	return &Position{CreatedAt: last.CreatedAt.UTC(), ID: last.ID}
}

// candidates reads the shortest list that has all of a customer's transfers which can pass the filter.
func (f Filter) candidates(ctx context.Context, pool *pgxpool.Pool, viewer id.Customer, after Position, limit int) ([]transfer.Transfer, error) {
	list := tables.SentTransfers
	switch {
	case f.Key != "":
		return tables.TransfersWithKey(ctx, pool, viewer, f.Key)
	case f.Role == Owner:
		list = tables.DelegatedTransfers
	case f.Role == Recipient:
		list = tables.IncomingEscrows
	case f.onlyOpen():
		list = tables.OpenSentTransfers
	}
	return list.List(ctx, pool, viewer, after.CreatedAt, after.ID, limit)
}

// page takes one more candidate than it may examine, which shows that there is a next page.
func (f Filter) page(candidates []transfer.Transfer, examine, limit int) (page []transfer.Transfer, next *Position) {
	for i, t := range candidates {
		passes := f.passes(t)
		if i == examine || passes && len(page) == limit {
			return page, placeOfLast(candidates[:i])
		}
		if passes {
			page = append(page, t)
		}
	}
	return page, nil
}
