package customerapi

import (
	"cmp"
	"errors"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/api/customerapi/model"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/bulk"
	"github.com/wonjang/wonjang/write-service/internal/domain/risk"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/retail/batch"
	"github.com/wonjang/wonjang/write-service/internal/retail/payment"
	"github.com/wonjang/wonjang/write-service/internal/retail/session"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

func (a API) createBatch(c *fiber.Ctx, caller session.Caller) (err error) {
	submission := batch.Submission{Caller: caller, Address: a.clientAddress(c)}
	if submission.Key, err = httpapi.IdempotencyKey(c); err != nil {
		return err
	}
	var skipped []model.FileNote
	if submission.Request, skipped, err = a.readBatch(c); err != nil {
		return sendFileProblem(c, err)
	}
	if submission.Signature, err = a.transferSignature(c, caller, submission.ToSign); err != nil {
		return err
	}
	submitted, err := a.Batches.Submit(c.UserContext(), submission)
	switch {
	case errors.Is(err, risk.ErrStepUp):
		return askToSign(c, submission.ToSign())
	case err != nil:
		return err
	case submitted.Replayed:
		httpapi.MarkReplayed(c)
	}
	view := batchOf(submitted.Batch)
	view.Skipped = skipped
	c.Location(batchesPath + "/" + submitted.ID.String())
	if submitted.Refused() {
		return httpapi.SendProblem(c, fiber.StatusUnprocessableEntity, struct {
			httpapi.Problem
			Batch model.Batch `json:"batch"`
		}{httpapi.NewProblem(c, payment.Explain(submitted.StopReason)), view})
	}
	return sendBatch(c, fiber.StatusAccepted, view)
}

func batchOf(b bulk.Batch) model.Batch {
	view := model.Batch{
		BatchID: b.ID, Status: model.BatchStatus(b.Status()), Reason: string(b.StopReason), SourceAccountID: b.Source, DelegationID: b.Delegation,
		Currency: b.Currency, Total: b.Total, Held: b.Held, Lines: b.LineCount, Posted: b.Posted, Failed: b.Failed(), Open: b.Open(), CreatedAt: b.CreatedAt.UTC(),
	}
	if b.UnderReview() {
		view.PendingReason = "risk_review"
	}
	if b.FinishedAt != nil {
		view.FinishedAt = b.FinishedAt.UTC()
	}
	return view
}

func sendBatch(c *fiber.Ctx, status int, view model.Batch) error {
	if view.Open > 0 {
		c.Set(fiber.HeaderRetryAfter, "1")
	}
	return httpapi.Send(c, status, view)
}

func (a API) findBatch(c *fiber.Ctx, caller session.Caller) (bulk.Batch, error) {
	return batch.Find(c.UserContext(), a.Pool, caller.Customer, httpapi.PathID[id.Batch](c, "id"))
}

func (a API) getBatch(c *fiber.Ctx, caller session.Caller) error {
	found, err := a.findBatch(c, caller)
	if err := a.confirmSession(c, caller, err); err != nil {
		return err
	}
	return sendBatch(c, fiber.StatusOK, batchOf(found))
}

func (a API) listBatches(c *fiber.Ctx, caller session.Caller) error {
	return httpapi.ListByID(c,
		func(before id.Batch, limit int) ([]bulk.Batch, error) {
			batches, err := tables.ListBatchesOf(c.UserContext(), a.Pool, caller.Customer, before, limit)
			return batches, a.confirmSession(c, caller, err)
		},
		func(b bulk.Batch) (id.Batch, model.Batch) { return b.ID, batchOf(b) })
}

func (a API) listBatchItems(c *fiber.Ctx, caller session.Caller) error {
	filter, err := payment.FilterByStatus(c.Query("status"))
	if err != nil {
		return problem.Field("status", err.Error())
	}
	page, err := httpapi.ReadPage[int](c)
	if err != nil {
		return err
	}
	var results []batch.Result
	var next *int
	found, err := a.findBatch(c, caller)
	if err == nil {
		results, next, err = batch.Results(c.UserContext(), a.Pool, found.ID, filter, *cmp.Or(page.After, new(0)), page.Limit)
	}
	if err := a.confirmSession(c, caller, err); err != nil {
		return err
	}
	list := httpapi.List[model.BatchItemResult]{NextCursor: httpapi.Cursor(c, next)}
	for _, r := range results {
		item := model.BatchItemResult{
			Line: r.Number, Destination: destinationOf(r.Destination), Amount: r.Amount, Memo: r.Memo, TransferID: r.Transfer,
			Status: model.Status(r.Status), Message: transfer.Step{To: r.Status, Reason: r.Reason}.Message(languageOf(c)), Reason: string(r.Reason),
		}
		if r.Status == transfer.Failed {
			item.Retryable = new(r.Reason.Retryable())
		}
		list.Items = append(list.Items, item)
	}
	return httpapi.Send(c, fiber.StatusOK, list)
}

func (a API) cancelBatch(c *fiber.Ctx, caller session.Caller) error {
	found, err := a.findBatch(c, caller)
	if err != nil {
		return a.confirmSession(c, caller, err)
	}
	cancelled, err := a.Batches.Cancel(c.UserContext(), &batch.Cancel{Act: caller.Origin().Does("batch.cancel", audit.On(found.ID)), Caller: &caller, About: found})
	if err != nil {
		return err
	}
	return sendBatch(c, fiber.StatusOK, batchOf(cancelled))
}
