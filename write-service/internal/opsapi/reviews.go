package opsapi

import (
	"time"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/operator"
	"github.com/wonjang/wonjang/write-service/internal/review"
	"github.com/wonjang/wonjang/write-service/internal/risk"
)

type reviewView struct {
	ID         id.Review         `json:"review_id"`
	TransferID id.Transfer       `json:"transfer_id"`
	Customer   id.Customer       `json:"customer_id"`
	Device     id.Device         `json:"device_id"`
	Status     risk.ReviewStatus `json:"status"`
	Shadow     bool              `json:"shadow"`
	risk.Finding
	Transfer  transferView `json:"transfer"`
	CreatedAt time.Time    `json:"created_at"`
	ExpiresAt time.Time    `json:"expires_at,omitzero"`
	DecidedAt time.Time    `json:"decided_at,omitzero"`
	DecidedBy id.Operator  `json:"decided_by,omitzero"`
}

func reviewOf(c review.Case, unmasked bool) reviewView {
	r := c.Review
	return reviewView{
		ID: r.ID, TransferID: c.Transfer.ID, Customer: c.Transfer.Caller(), Device: r.Device, Status: r.Status, Shadow: r.Shadow(), Finding: r.Finding,
		Transfer: transferOf(c.Transfer, unmasked), CreatedAt: r.CreatedAt.UTC(), ExpiresAt: utc(r.ExpiresAt), DecidedAt: utc(r.DecidedAt), DecidedBy: r.DecidedBy,
	}
}

func (a API) listReviews(c *fiber.Ctx, who operator.Operator) error {
	status := risk.ReviewStatus(c.Query("status"))
	if err := problem.OneOf(status, risk.ReviewStatuses); status != "" && err != nil {
		return problem.Field("status", err.Error())
	}
	return httpapi.ListByID(c,
		func(before id.Review, limit int) ([]review.Case, error) {
			return review.List(c.UserContext(), a.Pool, status, before, limit)
		},
		func(found review.Case) (id.Review, reviewView) {
			return found.Review.ID, reviewOf(found, who.SeesUnmasked())
		})
}

func (a API) getReview(c *fiber.Ctx, who operator.Operator) error {
	found, err := review.Find(c.UserContext(), a.Pool, httpapi.PathID[id.Review](c, "id"))
	if err != nil {
		return err
	}
	return httpapi.Send(c, fiber.StatusOK, reviewOf(found, who.SeesUnmasked()))
}

func (a API) judgeReview(status risk.ReviewStatus) func(*fiber.Ctx, audit.Act) error {
	return func(c *fiber.Ctx, act audit.Act) error {
		arrived := time.Now()
		found, err := review.Find(c.UserContext(), a.Pool, id.Review(act.Object.ID))
		if err != nil {
			return err
		}
		verdict := &review.Verdict{Rules: a.Rules, Act: act, About: found, Status: status}
		if err := a.Committer.Do(c.UserContext(), verdict); err != nil {
			return err
		}
		found = verdict.Case
		found.Transfer = a.Courier.Send(c.UserContext(), found.Transfer, verdict.Order, arrived, act.CorrelationID)
		return httpapi.Send(c, fiber.StatusOK, reviewOf(found, true))
	}
}
