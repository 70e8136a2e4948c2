package batch

import (
	"context"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/bulk"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/retail/payment"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

// Find returns a batch that a customer sent, or that a delegate sent from their account.
func Find(ctx context.Context, db postgres.Querier, viewer id.Customer, wanted id.Batch) (bulk.Batch, error) {
	batch, err := tables.FindBatch(ctx, db, wanted)
	if err == nil && viewer != batch.Sender() && viewer != batch.Payer() {
		return bulk.Batch{}, problem.Missing("batch")
	}
	return batch, err
}

// Result is a line, and what has become of it. One that has not started has no
// transfer. It is RECEIVED while it waits, and FAILED once its batch has stopped.
type Result struct {
	bulk.Line
	Status transfer.Status
	Reason transfer.Reason // if it is FAILED
}

// Results returns a page of the lines after a number that pass a filter by status, and the number after which the next page starts, if there is one.
func Results(ctx context.Context, db postgres.DB, batch id.Batch, filter payment.Filter, after, limit int) (page []Result, next *int, err error) {
	var statuses []string
	for _, status := range transfer.Statuses {
		if (!filter.Open || status.Open()) && (filter.Status == "" || filter.Status == status) {
			statuses = append(statuses, string(status))
		}
	}
	// It asks before and after, since a period may be attached or detached while the lines are read.
	if err := checkNotArchived(ctx, db, batch); err != nil {
		return nil, nil, err
	}
	rows, err := queries.On(db).ListLineResults(ctx, queries.ListLineResultsParams{
		Batch: batch, After: min(after, bulk.MaxLines), Statuses: statuses, MaxRows: limit + 1,
	})
	if err != nil {
		return nil, nil, err
	}
	if err := checkNotArchived(ctx, db, batch); err != nil {
		return nil, nil, err
	}
	if len(rows) > limit {
		rows, next = rows[:limit], &rows[limit-1].Number
	}
	for _, row := range rows {
		page = append(page, Result{
			Line: bulk.Line{
				Number: row.Number, Destination: transfer.Destination{BankCode: row.BankCode, AccountNumber: row.AccountNumber},
				Amount: row.Amount, Memo: row.Memo, Transfer: row.TransferID,
			},
			Status: transfer.Status(row.Status), Reason: transfer.Reason(row.Reason),
		})
	}
	return page, next, nil
}

func checkNotArchived(ctx context.Context, db postgres.DB, batch id.Batch) error {
	archived, err := queries.On(db).IsBatchArchived(ctx, batch)
	if err == nil && archived {
		return problem.Archived("What became of the batch's lines")
	}
	return err
}
