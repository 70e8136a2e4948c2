package standingorder

import (
	"context"
	"slices"
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/standing"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/platform/wording"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

// Find returns one of a customer's orders.
func Find(ctx context.Context, db postgres.Querier, owner id.Customer, wanted id.StandingOrder) (standing.Order, error) {
	o, err := tables.FindStandingOrder(ctx, db, wanted)
	if err == nil && o.Customer() != owner {
		return standing.Order{}, problem.Missing("standing order")
	}
	return o, err
}

// Result is what became of one occurrence.
type Result struct {
	DueAt    time.Time
	Transfer *transfer.Transfer // of its last try; nil if it was skipped
	RetryAt  *time.Time         // if it is short of money, and will be looked at again
}

// Status returns that of the occurrence's transfer, or SKIPPED.
func (r Result) Status() string {
	if r.Transfer == nil {
		return "SKIPPED"
	}
	return string(r.Transfer.Status())
}

// Failure returns why the occurrence has failed, if it has.
func (r Result) Failure() transfer.Reason {
	if r.Transfer == nil || r.Transfer.Status() != transfer.Failed {
		return ""
	}
	return r.Transfer.Reason()
}

// Message returns what the customer is shown.
func (r Result) Message(in wording.Language) string {
	switch {
	case r.Transfer == nil:
		return [...]string{"건너뜀", "Skipped"}[in]
	case r.Failure() == shortOfMoney && r.RetryAt == nil: // it may have been paused or cancelled before its second try
		return transfer.Step{To: transfer.Failed, Reason: shortOfMoney}.Message(in)
	}
	return r.Transfer.Message(in)
}

// Results returns a page of an order's occurrences, newest first, and the time before which the next page starts, if there is one.
func Results(ctx context.Context, db postgres.DB, o standing.Order, before *time.Time, limit int) (page []Result, next *time.Time, err error) {
	// Whether a payment is tried again is kept with the order. If that changed while its
	// occurrences were read, the two would not fit together, so they are read again.
	for {
		if page, next, err = readResults(ctx, db, o, before, limit); err != nil {
			return nil, nil, err
		}
		latest, err := tables.FindStandingOrder(ctx, db, o.ID)
		if err != nil {
			return nil, nil, err
		}
		if latest.Version == o.Version {
			return page, next, nil
		}
		o = latest
	}
}

func readResults(ctx context.Context, db postgres.DB, o standing.Order, before *time.Time, limit int) (page []Result, next *time.Time, err error) {
	if before == nil {
		before = new(time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC))
	}
	rows, err := queries.On(db).ListStandingRuns(ctx, queries.ListStandingRunsParams{StandingOrder: o.ID, Before: *before, MaxRows: limit + 1})
	if err != nil {
		return nil, nil, err
	}
	if len(rows) > limit {
		rows, next = rows[:limit], new(rows[limit-1].DueAt.UTC())
	}
	wanted := make([]id.Transfer, len(rows))
	for i, row := range rows {
		wanted[i] = row.TransferID
	}
	transfers, err := tables.TransfersByID(ctx, db, wanted...)
	if err != nil {
		return nil, nil, err
	}
	for _, row := range rows {
		result := Result{DueAt: row.DueAt.UTC()}
		if i := slices.IndexFunc(transfers, func(t transfer.Transfer) bool { return t.ID == row.TransferID }); i >= 0 {
			result.Transfer = &transfers[i]
		} else if !row.TransferID.IsZero() {
			if len(page) == 0 {
				return nil, nil, problem.Archived("The payment of that occurrence")
			}
			return page, &page[len(page)-1].DueAt, nil
		}
		if o.Short && o.DueAt.Equal(row.DueAt) {
			result.RetryAt = o.NextRunAt
		}
		page = append(page, result)
	}
	return page, next, nil
}

// WasSkipped reports whether an order's occurrence at a time has been skipped.
func WasSkipped(ctx context.Context, db postgres.DB, o standing.Order, dueAt time.Time) (bool, error) {
	found, _, err := readResults(ctx, db, o, new(dueAt.Add(time.Microsecond)), 1)
	return len(found) > 0 && found[0].DueAt.Equal(dueAt) && found[0].Transfer == nil, err
}
