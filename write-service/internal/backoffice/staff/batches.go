package staff

import (
	"cmp"
	"context"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/operator"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/timeline"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/bulk"
	"github.com/wonjang/wonjang/write-service/internal/domain/risk"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
	"github.com/wonjang/wonjang/write-service/internal/retail/batch"
	"github.com/wonjang/wonjang/write-service/internal/retail/payment"
	"github.com/wonjang/wonjang/write-service/internal/store/groupcommit"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

// UnderReview is the status by which a list of batches can be filtered.
const UnderReview Status = "review"

// BatchFilter chooses the batches that are under review, or those of one customer. The zero filter matches all.
type BatchFilter struct {
	Status     Status
	CustomerID string
}

// BatchItemFilter chooses a batch's lines: all, those that are open, or those in one of a transfer's statuses.
type BatchItemFilter struct {
	Batch  id.Batch
	Status Status
}

func decideBatch(status risk.ReviewStatus) handler[None, opsmodel.Batch] {
	return func(s Services, ctx context.Context, act audit.Act, _ Request[None]) (opsmodel.Batch, error) {
		found, err := tables.FindBatch(ctx, s.Pool, id.Batch(act.Object.ID))
		if err == nil {
			found, err = groupcommit.Do(ctx, s.Batches.Committer, &batch.Verdict{Act: act, About: found, Status: status})
			s.Batches.Wake()
		}
		return batchView(found), err
	}
}

func (s Services) cancelBatch(ctx context.Context, act audit.Act, _ Request[None]) (opsmodel.Batch, error) {
	found, err := tables.FindBatch(ctx, s.Pool, id.Batch(act.Object.ID))
	if err == nil {
		found, err = s.Batches.Cancel(ctx, &batch.Cancel{Act: act, About: found})
	}
	return batchView(found), err
}

func (s Services) getBatch(ctx context.Context, _ operator.Operator, wanted id.Batch) (opsmodel.Batch, error) {
	found, err := tables.FindBatch(ctx, s.Pool, wanted)
	return batchView(found), err
}

func (s Services) listBatches(ctx context.Context, _ operator.Operator, wanted Selection[BatchFilter, id.Batch]) (page Page[opsmodel.Batch, id.Batch], err error) {
	status, err := parseStatus(wanted.Filter.Status, []Status{UnderReview})
	if err != nil {
		return page, err
	}
	customer, err := id.Parse[id.Customer](wanted.Filter.CustomerID)
	switch {
	case wanted.Filter.CustomerID == "":
	case err != nil:
		return page, problem.Field("customer_id", err.Error())
	case status != "":
		return page, problem.Field("status", "cannot be given with customer_id")
	}
	return pageByID(wanted,
		func(before id.Batch, limit int) ([]bulk.Batch, error) {
			switch {
			case status == UnderReview:
				return tables.ListBatchesUnderReview(ctx, s.Pool, before, limit)
			case !customer.IsZero():
				return tables.ListBatchesOf(ctx, s.Pool, customer, before, limit)
			}
			return tables.ListBatches(ctx, s.Pool, before, limit)
		},
		func(b bulk.Batch) (id.Batch, opsmodel.Batch) { return b.ID, batchView(b) })
}

func (s Services) listBatchItems(ctx context.Context, reader operator.Operator, wanted Selection[BatchItemFilter, int]) (page Page[opsmodel.BatchItem, int], err error) {
	filter, err := payment.FilterByStatus(string(wanted.Filter.Status))
	if err != nil {
		return page, problem.Field("status", err.Error())
	}
	found, err := tables.FindBatch(ctx, s.Pool, wanted.Filter.Batch)
	if err != nil {
		return page, err
	}
	results, next, err := batch.Results(ctx, s.Pool, found.ID, filter, *cmp.Or(wanted.After, new(0)), wanted.Limit)
	if err != nil {
		return page, err
	}
	// A line that has not started is named as its transfer will be, so that a reviewer sees who is to be paid.
	payments := viewsOf(results, func(r batch.Result) (t transfer.Transfer) {
		t.Source, t.Destination, t.Rail = found.Source, r.Destination, s.Batches.RailTo(r.Destination)
		return t
	})
	holders, err := timeline.Holders(ctx, s.Pool, nil, payments...)
	names := partyNames{s, holders, reader.SeesUnmasked()}
	for i, r := range results {
		if !names.unmasked {
			r.Memo = hide(r.Memo)
		}
		page.Items = append(page.Items, opsmodel.BatchItem{
			Line: r.Number, To: names.party(r.Destination, id.Account{}, names.recipientOf(payments[i])), Amount: r.Amount, Memo: r.Memo,
			Status: string(r.Status), Reason: string(r.Reason), TransferID: r.Transfer,
		})
	}
	page.Next = next
	return page, err
}

func (s Services) getBatchTimeline(ctx context.Context, _ operator.Operator, wanted id.Batch) ([]opsmodel.TimelineItem, error) {
	if _, err := tables.FindBatch(ctx, s.Pool, wanted); err != nil {
		return nil, err
	}
	items, err := timeline.OfBatch(ctx, s.Pool, wanted)
	if err != nil {
		return nil, err
	}
	return s.timelineView(ctx, items)
}

func batchView(b bulk.Batch) opsmodel.Batch {
	return opsmodel.Batch{
		BatchID: b.ID, CustomerID: b.Sender(), DeviceID: b.Device, DelegationID: b.Delegation, SourceAccountID: b.Source,
		Status: string(b.Status()), Reason: string(b.StopReason), Currency: b.Currency, Total: b.Total, Held: b.Held,
		Lines: b.LineCount, Posted: b.Posted, Failed: b.Failed(), Open: b.Open(),
		Rules: b.Rules, Review: string(b.Review), ExpiresAt: utc(b.ExpiresAt), DecidedBy: b.DecidedBy,
		CreatedAt: b.CreatedAt.UTC(), FinishedAt: utc(b.FinishedAt),
	}
}
