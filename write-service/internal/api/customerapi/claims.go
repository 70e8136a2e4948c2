package customerapi

import (
	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/typed"
	"github.com/wonjang/wonjang/write-service/internal/api/customerapi/model"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/claim"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/retail/payment"
	"github.com/wonjang/wonjang/write-service/internal/retail/session"
)

func claimOf(c claim.Case, viewer session.Caller) model.Claim {
	if viewer.Customer != c.Claimant {
		c.Reason = "" // or a claim would be a way to write to a stranger in the bank's name
	}
	t := c.Transfer
	return model.Claim{
		ClaimID: c.ID, TransferID: t.ID, Status: model.ClaimStatus(c.Status), Returned: t.Status() == transfer.Reversed, Reason: c.Reason,
		Amount: t.Amount, Currency: t.Currency, CreatedAt: c.CreatedAt.UTC(), UpdatedAt: c.UpdatedAt.UTC(),
	}
}

func (a API) openClaim(c *fiber.Ctx, caller session.Caller) error {
	var body model.NewClaim
	if err := httpapi.Decode(c, &body); err != nil {
		return err
	}
	if err := typed.CheckText(body.Reason, 500); err != nil {
		return problem.Field("reason", err.Error())
	}
	t, err := payment.Find(c.UserContext(), a.Pool, caller.Customer, httpapi.PathID[id.Transfer](c, "id"))
	if err := a.confirmSession(c, caller, err); err != nil {
		return err
	}
	_, repeated, err := reserveID[id.Claim](a, c, caller) // a claim takes its id from its transfer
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
	if err := a.confirmSession(c, caller, err); err != nil {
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
			return cases, a.confirmSession(c, caller, err)
		},
		func(found claim.Case) (id.Claim, model.Claim) { return found.ID, claimOf(found, caller) })
}

func (a API) answerClaim(c *fiber.Ctx, caller session.Caller) error {
	var body model.Answer
	if err := httpapi.Decode(c, &body); err != nil {
		return err
	}
	if body.Agree == nil {
		return problem.Field("agree", "is required")
	}
	if err := a.confirmSession(c, caller, nil); err != nil {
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
