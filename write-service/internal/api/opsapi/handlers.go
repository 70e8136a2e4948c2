package opsapi

import (
	"errors"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/api/route"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/staff"
	"github.com/wonjang/wonjang/write-service/internal/interbank/statement"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
)

// approveRequest points to the recall that an approval has started, even if the other bank has refused it.
func approveRequest(c *fiber.Ctx, caller staff.Caller) error {
	approved, err := staff.ApproveRequest.Do(c.UserContext(), caller, staff.Request[staff.None]{ID: c.Params("id")})
	if !approved.RecallID.IsZero() {
		c.Location("/ops/v1/recalls/" + approved.RecallID.String())
	}
	if err != nil {
		return err
	}
	if staff.Recalling(approved) {
		return httpapi.Send(c, fiber.StatusAccepted, approved)
	}
	return route.OK(c, approved)
}

// uploadStatement sends the questions that a table raises as a member of its problem.
func uploadStatement(c *fiber.Ctx, caller staff.Caller) error {
	err := route.Command(staff.UploadStatement, sendUploaded, statementFile)(c, caller)
	refusal, isRefusal := errors.AsType[*statement.Refusal](err)
	if !isRefusal || len(refusal.Questions) == 0 {
		return err
	}
	told, _ := errors.AsType[*problem.Error](refusal)
	return httpapi.SendProblem(c, fiber.StatusBadRequest, struct {
		httpapi.Problem
		Questions []opsmodel.LayoutQuestion `json:"questions"`
	}{httpapi.NewProblem(c, told), staff.QuestionViews(refusal.Questions)})
}

// acceptInvitation is the one route that needs no token, since it is where a token comes from.
func (a API) acceptInvitation(c *fiber.Ctx) error {
	var invitation opsmodel.Invitation
	if err := httpapi.Decode(c, &invitation); err != nil {
		return err
	}
	added, err := a.Office.AcceptInvitation(c.UserContext(), invitation, "", httpapi.CorrelationID(c))
	if err != nil {
		return err
	}
	return route.Created(c, added)
}

func (a API) rotateToken(c *fiber.Ctx) error {
	holder, err := a.Office.RotateToken(c.UserContext(), httpapi.BearerToken(c), httpapi.CorrelationID(c))
	if err != nil {
		return err
	}
	return route.Created(c, holder)
}
