package reconcile

import (
	"context"
	"math"
	"time"

	"github.com/google/uuid"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/domain/booking"
	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
	"github.com/wonjang/wonjang/write-service/internal/domain/routing"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

func breakOf(row queries.Break) Break {
	orEmpty := func(text *string) string {
		if text == nil {
			return ""
		}
		return *text
	}
	return Break{
		ID: row.ID, Status: Status(row.Status), Route: row.Route, Reference: row.Reference, Transfer: row.TransferID, Statement: row.StatementID,
		Amount: row.Amount, OpenedAt: row.OpenedAt,
		Difference: Difference{Ours: row.Ours, Theirs: row.Theirs, Currency: row.Currency, Suggested: Cause(row.SuggestedCause), Urgent: row.Urgent},
		Cause:      Cause(orEmpty(row.Cause)), Note: orEmpty(row.Note), ConfirmedBy: row.ConfirmedBy, ConfirmedAt: row.ConfirmedAt,
		Booking:   booking.Booking{Transfer: row.BookingTransferID, Account: row.BookedTo, Amount: row.BookedAmount},
		ClearedAt: row.ClearedAt, ClearedBecause: ClearReason(orEmpty(row.ClearedBecause)),
	}
}

func breaksOf(rows []queries.Break) []Break {
	breaks := make([]Break, len(rows))
	for i, row := range rows {
		breaks[i] = breakOf(row)
	}
	return breaks
}

// BreakCursor marks the last break of a page, so that the next page can start after it.
type BreakCursor struct {
	Urgent   bool         `json:"u"`
	Amount   money.Amount `json:"a"`
	OpenedAt time.Time    `json:"t"`
	ID       id.Break     `json:"i"`
}

// BreakSearch asks for the breaks that have a status, that are about a transfer, or both. With neither, it asks for the open ones.
type BreakSearch struct {
	Status   Status
	Transfer *id.Transfer
}

// Find returns a page, and the cursor for the next if there is one. The open queue has the
// urgent breaks first, then the largest, then the oldest. Any other list is newest first.
func (s BreakSearch) Find(ctx context.Context, db postgres.DB, after *BreakCursor, limit int) (_ []Break, next *BreakCursor, err error) {
	if after == nil {
		after = &BreakCursor{Urgent: true, Amount: math.MaxInt64, ID: id.Break(uuid.Max)} // before every break, in any order
	}
	var rows []queries.Break
	switch q := queries.On(db); {
	case s.Transfer != nil:
		rows, err = q.ListBreaksOfTransfer(ctx, queries.ListBreaksOfTransferParams{TransferID: *s.Transfer, Status: string(s.Status), Before: after.ID, MaxRows: limit + 1})
	case s.Status == Open || s.Status == "":
		rows, err = q.ListOpenBreaks(ctx, queries.ListOpenBreaksParams{
			Urgent: after.Urgent, Amount: int64(after.Amount), OpenedAt: after.OpenedAt, AfterID: after.ID, MaxRows: limit + 1,
		})
	default:
		rows, err = q.ListClosedBreaks(ctx, queries.ListClosedBreaksParams{Status: string(s.Status), Before: after.ID, MaxRows: limit + 1})
	}
	if len(rows) > limit {
		last := rows[limit-1]
		rows, next = rows[:limit], &BreakCursor{last.Urgent, last.Amount, last.OpenedAt, last.ID}
	}
	return breaksOf(rows), next, err
}

// FindBreak returns a break, and the lines that the statements have under its reference by now.
func FindBreak(ctx context.Context, db postgres.DB, network *routing.Network, wanted id.Break) (Break, []rail.BookedLine, error) {
	row, err := queries.Expecting("break", db).GetBreak(ctx, wanted)
	if err != nil {
		return Break{}, nil, err
	}
	m := &matcher{Reconciler: &Reconciler{Network: network}, route: row.Route}
	c, err := m.loadComparer(ctx, db, time.Time{}, nil)
	if err != nil {
		return Break{}, nil, err
	}
	in, err := m.loadBatch(ctx, db, c, []string{row.Reference}, nil)
	lines := c.theirSideOf(in.ours[row.Reference], in.stored[row.Reference]).lines
	return breakOf(row), lines[:min(len(lines), maxLines+1)], err
}

// Agreement shows how good one suggested cause is, by what operators chose for the breaks that had it.
type Agreement struct {
	Suggested Cause
	Confirmed int // with any cause
	Agreed    int // confirmed with the suggested one
	Chosen    map[Cause]int
}

// Agreements returns one Agreement for every cause.
func Agreements(ctx context.Context, db postgres.DB) ([]Agreement, error) {
	counts, err := queries.On(db).CountConfirmedCauses(ctx)
	agreements := make([]Agreement, len(Causes))
	for i, cause := range Causes {
		a := Agreement{Suggested: cause, Chosen: map[Cause]int{}}
		for _, count := range counts {
			if Cause(count.SuggestedCause) == cause {
				a.Confirmed += count.Breaks
				a.Chosen[Cause(count.Cause)] = count.Breaks
			}
		}
		a.Agreed = a.Chosen[cause]
		agreements[i] = a
	}
	return agreements, err
}
