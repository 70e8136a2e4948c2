package customerapi

import (
	"cmp"
	"errors"
	"time"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/api/customerapi/model"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/risk"
	"github.com/wonjang/wonjang/write-service/internal/domain/standing"
	"github.com/wonjang/wonjang/write-service/internal/retail/session"
	"github.com/wonjang/wonjang/write-service/internal/retail/standingorder"
	"github.com/wonjang/wonjang/write-service/internal/store/groupcommit"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

func standingOrderOf(o standing.Order) model.StandingOrder {
	view := model.StandingOrder{
		StandingOrderID: o.ID, Status: model.StandingOrderStatus(o.Status), Reason: string(o.Reason),
		SourceAccountID: o.Source, Destination: destinationOf(o.Destination), Amount: o.Amount, Currency: o.Currency, Memo: o.Memo, MaxFee: o.MaxFee,
		StartsAt: o.StartsAt.UTC(), Rrule: o.Rule, DeviceID: o.Device, CreatedAt: o.CreatedAt.UTC(),
	}
	if o.Status == standing.Active {
		view.NextRunAt, view.DueAt = new(o.NextRunAt.UTC()), new(o.DueAt.UTC())
	}
	return view
}

func (a API) asker(c *fiber.Ctx, caller session.Caller) standingorder.Asker {
	return standingorder.Asker{Rules: a.Rules, Caller: caller, Address: a.clientAddress(c)}
}

func (a API) createStandingOrder(c *fiber.Ctx, caller session.Caller) (err error) {
	create := &standingorder.Create{Asker: a.asker(c, caller)}
	if create.Key, err = httpapi.IdempotencyKey(c); err != nil {
		return err
	}
	if create.Terms, err = readOrderTerms(c); err != nil {
		return err
	}
	create.Rail = a.Batches.RailTo(create.Terms.Destination)
	if create.Signature, err = a.transferSignature(c, caller, create.ToSign); err != nil {
		return err
	}
	created, err := groupcommit.Do(c.UserContext(), a.Committer, create)
	switch {
	case errors.Is(err, risk.ErrStepUp):
		return askToSign(c, create.ToSign())
	case err != nil:
		return err
	case created.Replayed:
		httpapi.MarkReplayed(c)
	}
	c.Location("/v1/standing-orders/" + created.ID.String())
	return httpapi.Send(c, fiber.StatusCreated, standingOrderOf(created.Order))
}

func readOrderTerms(c *fiber.Ctx) (terms standing.Terms, err error) {
	var body model.StandingOrderRequest
	if err := httpapi.Decode(c, &body); err != nil {
		return terms, err
	}
	var checks problem.Checks
	terms.Request = readPayment(&checks, model.TransferRequest{
		SourceAccountID: body.SourceAccountID, Destination: body.Destination, Amount: body.Amount, Currency: body.Currency,
		Memo: httpapi.Verbatim(body.Memo), MaxFee: body.MaxFee,
	})
	checks.Require("starts_at", body.StartsAt != nil)
	if err := checks.Err(); err != nil {
		return terms, err
	}
	if terms.StartsAt = body.StartsAt.UTC().Truncate(time.Microsecond); body.Rrule == nil {
		return terms, nil
	}
	if year := terms.StartsAt.Year(); year < 2000 || year > 2300 { // a rule cannot be followed from there
		return terms, standingorder.ErrBadStart
	}
	terms.Schedule, err = standing.NewSchedule(terms.StartsAt, *body.Rrule)
	checks.Field("rrule", err)
	return terms, checks.Err()
}

func (a API) findStandingOrder(c *fiber.Ctx, caller session.Caller) (standing.Order, error) {
	return standingorder.Find(c.UserContext(), a.Pool, caller.Customer, httpapi.PathID[id.StandingOrder](c, "id"))
}

func (a API) getStandingOrder(c *fiber.Ctx, caller session.Caller) error {
	found, err := a.findStandingOrder(c, caller)
	if err := a.confirmSession(c, caller, err); err != nil {
		return err
	}
	return httpapi.Send(c, fiber.StatusOK, standingOrderOf(found))
}

func (a API) listStandingOrders(c *fiber.Ctx, caller session.Caller) error {
	status := standing.Status(c.Query("status"))
	if err := problem.OneOf(status, standing.Statuses); status != "" && err != nil {
		return problem.Field("status", err.Error())
	}
	return httpapi.ListByID(c,
		func(before id.StandingOrder, limit int) ([]standing.Order, error) {
			orders, err := tables.ListStandingOrdersOf(c.UserContext(), a.Pool, caller.Customer, status, before, limit)
			return orders, a.confirmSession(c, caller, err)
		},
		func(o standing.Order) (id.StandingOrder, model.StandingOrder) { return o.ID, standingOrderOf(o) })
}

func (a API) listStandingOrderRuns(c *fiber.Ctx, caller session.Caller) error {
	page, err := httpapi.ReadPage[time.Time](c)
	if err != nil {
		return err
	}
	var results []standingorder.Result
	var next *time.Time
	found, err := a.findStandingOrder(c, caller)
	if err == nil {
		results, next, err = standingorder.Results(c.UserContext(), a.Pool, found, page.After, page.Limit)
	}
	if err := a.confirmSession(c, caller, err); err != nil {
		return err
	}
	list := httpapi.List[model.StandingOrderRun]{NextCursor: httpapi.Cursor(c, next)}
	for _, r := range results {
		run := model.StandingOrderRun{DueAt: r.DueAt, Status: r.Status(), Message: r.Message(languageOf(c)), Reason: string(r.Failure())}
		if r.Transfer != nil {
			run.TransferID = r.Transfer.ID
		}
		if r.RetryAt != nil {
			run.RetryAt = r.RetryAt.UTC()
		}
		list.Items = append(list.Items, run)
	}
	return httpapi.Send(c, fiber.StatusOK, list)
}

// changeOf returns the caller's change to the order that the path names.
func (a API) changeOf(c *fiber.Ctx, caller session.Caller, action string) (standingorder.Change, error) {
	found, err := a.findStandingOrder(c, caller)
	if err != nil {
		return standingorder.Change{}, a.confirmSession(c, caller, err)
	}
	return standingorder.Change{Act: caller.Origin().Does(action, audit.On(found.ID)), Caller: &caller, About: found}, nil
}

// changeOrder runs a command, and answers with the order that it has left.
func (a API) changeOrder(c *fiber.Ctx, command book.Command[standing.Order]) error {
	changed, err := groupcommit.Do(c.UserContext(), a.Committer, command)
	if err != nil {
		return err
	}
	return httpapi.Send(c, fiber.StatusOK, standingOrderOf(changed))
}

func (a API) pauseStandingOrder(c *fiber.Ctx, caller session.Caller) error {
	change, err := a.changeOf(c, caller, "standing_order.pause")
	if err != nil {
		return err
	}
	return a.changeOrder(c, standingorder.Pause{Change: change})
}

func (a API) cancelStandingOrder(c *fiber.Ctx, caller session.Caller) error {
	change, err := a.changeOf(c, caller, "standing_order.cancel")
	if err != nil {
		return err
	}
	return a.changeOrder(c, standingorder.Cancel{Change: change})
}

func (a API) resumeStandingOrder(c *fiber.Ctx, caller session.Caller) (err error) {
	resume := &standingorder.Resume{Asker: a.asker(c, caller)}
	if resume.About, err = a.findStandingOrder(c, caller); err != nil {
		return a.confirmSession(c, caller, err)
	}
	if resume.Signature, err = a.transferSignature(c, caller, resume.ToSign); err != nil {
		return err
	}
	if err = a.changeOrder(c, resume); errors.Is(err, risk.ErrStepUp) {
		return askToSign(c, resume.ToSign())
	}
	return err
}

func (a API) skipStandingOrder(c *fiber.Ctx, caller session.Caller) error {
	var body model.Skip
	if len(c.Request().Body()) > 0 {
		if err := httpapi.Decode(c, &body); err != nil {
			return err
		}
	}
	change, err := a.changeOf(c, caller, "standing_order.skip")
	if err != nil {
		return err
	}
	skip := standingorder.Skip{Change: change}
	if wanted := cmp.Or(body.DueAt, change.About.DueAt); wanted != nil {
		skip.DueAt = *wanted
	}
	if skip.DueAt, err = a.reserveTime(c, caller, skip.DueAt); err != nil {
		return err
	}
	if err = a.changeOrder(c, skip); !errors.Is(err, standingorder.ErrNotNext) {
		return err
	}
	if skipped, readErr := standingorder.WasSkipped(c.UserContext(), a.Pool, change.About, skip.DueAt); readErr != nil || !skipped {
		return cmp.Or(readErr, err)
	}
	httpapi.MarkReplayed(c)
	return a.getStandingOrder(c, caller)
}
