package opsapi

import (
	"errors"
	"slices"
	"time"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/claim"
	"github.com/wonjang/wonjang/write-service/internal/operator"
)

type claimView struct {
	ID         id.Claim         `json:"claim_id"`
	TransferID id.Transfer      `json:"transfer_id"`
	Claimant   id.Customer      `json:"customer_id"`
	Status     claim.Status     `json:"status"`
	Reason     string           `json:"reason"`
	Evidence   []claim.Evidence `json:"evidence"`
	DecidedBy  claim.Source     `json:"decided_by,omitzero"`
	Approval   id.Approval      `json:"approval_id,omitzero"`
	Transfer   transferView     `json:"transfer"`
	CreatedAt  time.Time        `json:"created_at"`
	UpdatedAt  time.Time        `json:"updated_at"`
}

func claimOf(c claim.Case, unmasked bool) claimView {
	if !unmasked { // free text, which is bound to hold names and numbers
		c.Reason, c.Evidence = "", slices.Clone(c.Evidence)
		for i := range c.Evidence {
			c.Evidence[i].Note = ""
		}
	}
	return claimView{
		c.ID, c.Transfer.ID, c.Claimant, c.Status, c.Reason, c.Evidence, c.DecidedBy, c.Approval,
		transferOf(c.Transfer, unmasked), c.CreatedAt.UTC(), c.UpdatedAt.UTC(),
	}
}

func sendClaim(c *fiber.Ctx, found claim.Case, unmasked bool, err error) error {
	if err != nil {
		return err
	}
	return httpapi.Send(c, fiber.StatusOK, claimOf(found, unmasked))
}

func (a API) listClaims(c *fiber.Ctx, who operator.Operator) error {
	status := claim.Status(c.Query("status"))
	if err := problem.OneOf(status, claim.Statuses); status != "" && err != nil {
		return problem.Field("status", err.Error())
	}
	return httpapi.ListByID(c,
		func(before id.Claim, limit int) ([]claim.Case, error) {
			return a.Claims.List(c.UserContext(), claim.Filter{Status: status}, before, limit)
		},
		func(found claim.Case) (id.Claim, claimView) { return found.ID, claimOf(found, who.SeesUnmasked()) })
}

func (a API) getClaim(c *fiber.Ctx, who operator.Operator) error {
	found, err := a.Claims.Find(c.UserContext(), httpapi.PathID[id.Claim](c, "id"))
	return sendClaim(c, found, who.SeesUnmasked(), err)
}

func (a API) attachEvidence(c *fiber.Ctx, act audit.Act) error {
	var body struct {
		Note string `json:"note"`
	}
	if err := httpapi.Decode(c, &body); err != nil {
		return err
	}
	if err := httpapi.CheckText(body.Note, 2000); err != nil {
		return problem.Field("note", err.Error())
	}
	fresh := id.New[id.Claim]() // evidence has no id, so this only tells a repeat from a first try
	reserved, err := idToCreate(a, c, act, fresh)
	if err != nil {
		return err
	}
	changed, err := a.Claims.Attach(c.UserContext(), act, body.Note, reserved != fresh)
	return sendClaim(c, changed, true, err)
}

func (a API) recordVerdict(c *fiber.Ctx, act audit.Act) error {
	var body struct {
		Verdict   claim.Status `json:"verdict"`
		DecidedBy claim.Source `json:"decided_by"`
		Note      string       `json:"note"`
	}
	if err := httpapi.Decode(c, &body); err != nil {
		return err
	}
	var checks problem.Checks
	if body.Verdict != claim.Won && body.Verdict != claim.Lost {
		checks.Field("verdict", errors.New("must be won or lost"))
	}
	if body.DecidedBy != claim.Recipient && body.DecidedBy != claim.Bank {
		checks.Field("decided_by", errors.New("must be recipient or bank"))
	}
	checks.Field("note", httpapi.CheckText(body.Note, 2000))
	if err := checks.Err(); err != nil {
		return err
	}
	changed, err := a.Claims.Record(c.UserContext(), act, body.Verdict, body.DecidedBy, body.Note)
	return sendClaim(c, changed, true, err)
}
