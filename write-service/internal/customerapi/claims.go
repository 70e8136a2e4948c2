package customerapi

import (
	"time"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/claim"
	"github.com/wonjang/wonjang/write-service/internal/payment"
	"github.com/wonjang/wonjang/write-service/internal/session"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

type claimView struct {
	ID        id.Claim       `json:"claim_id"`
	Transfer  id.Transfer    `json:"transfer_id"`
	Status    claim.Status   `json:"status"`
	Returned  bool           `json:"returned"`
	Reason    string         `json:"reason,omitzero"`
	Amount    money.Amount   `json:"amount"`
	Currency  money.Currency `json:"currency"`
	CreatedAt time.Time      `json:"created_at"`
	UpdatedAt time.Time      `json:"updated_at"`
}

func claimOf(c claim.Case, viewer session.Caller) claimView {
	if viewer.Customer != c.Claimant {
		c.Reason = "" // or a claim would be a way to write to a stranger in the bank's name
	}
	t := c.Transfer
	return claimView{c.ID, t.ID, c.Status, t.Status() == transfer.Reversed, c.Reason, t.Amount, t.Currency, c.CreatedAt.UTC(), c.UpdatedAt.UTC()}
}

func (a API) openClaim(c *fiber.Ctx, caller session.Caller) error {
	var body struct {
		Reason string `json:"reason"`
	}
	if err := httpapi.Decode(c, &body); err != nil {
		return err
	}
	if err := httpapi.CheckText(body.Reason, 500); err != nil {
		return problem.Field("reason", err.Error())
	}
	t, err := payment.Find(c.UserContext(), a.Pool, caller.Customer, httpapi.PathID[id.Transfer](c, "id"))
	if err := a.confirm(c, caller, err); err != nil {
		return err
	}
	_, repeated, err := reserve[id.Claim](a, c, caller) // a claim takes its id from its transfer
	if err != nil {
		return err
	}
	stored, opened, err := a.Claims.Open(c.UserContext(), caller.Origin(), t, body.Reason)
	if err != nil {
		return err
	}
	c.Location("/v1/claims/" + stored.ID.String())
	if repeated && !opened {
		httpapi.MarkReplayed(c)
	}
	if opened || repeated {
		return httpapi.Send(c, fiber.StatusCreated, claimOf(stored, caller))
	}
	return httpapi.Send(c, fiber.StatusOK, claimOf(stored, caller))
}

func (a API) getClaim(c *fiber.Ctx, caller session.Caller) error {
	found, err := a.Claims.Find(c.UserContext(), httpapi.PathID[id.Claim](c, "id"))
	if err == nil && !found.SeenBy(caller.Customer) {
		err = problem.Missing("claim")
	}
	if err := a.confirm(c, caller, err); err != nil {
		return err
	}
	return httpapi.Send(c, fiber.StatusOK, claimOf(found, caller))
}

func (a API) listClaims(c *fiber.Ctx, caller session.Caller) error {
	filter, known := map[string]claim.Filter{"claimant": {Claimant: caller.Customer}, "recipient": {Recipient: caller.Customer}}[c.Query("role", "claimant")]
	if !known {
		return problem.Field("role", "must be claimant or recipient")
	}
	return httpapi.ListByID(c,
		func(before id.Claim, limit int) ([]claim.Case, error) {
			cases, err := a.Claims.List(c.UserContext(), filter, before, limit)
			return cases, a.confirm(c, caller, err)
		},
		func(found claim.Case) (id.Claim, claimView) { return found.ID, claimOf(found, caller) })
}

func (a API) answerClaim(c *fiber.Ctx, caller session.Caller) error {
	var body struct {
		Agree *bool `json:"agree"`
	}
	if err := httpapi.Decode(c, &body); err != nil {
		return err
	}
	if body.Agree == nil {
		return problem.Field("agree", "is required")
	}
	if err := a.confirm(c, caller, nil); err != nil {
		return err
	}
	verdict := claim.Lost
	if *body.Agree {
		verdict = claim.Won
	}
	answered, err := a.Claims.Answer(c.UserContext(), caller.Origin().Does("claim.answer", audit.On(httpapi.PathID[id.Claim](c, "id"))), verdict)
	if err != nil {
		return err
	}
	return httpapi.Send(c, fiber.StatusOK, claimOf(answered, caller))
}
