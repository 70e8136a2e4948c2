package customerapi

import (
	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/api/customerapi/model"
	"github.com/wonjang/wonjang/write-service/internal/domain/risk"
	"github.com/wonjang/wonjang/write-service/internal/retail/session"
	"github.com/wonjang/wonjang/write-service/internal/store/groupcommit"
)

func (a API) createChallenge(c *fiber.Ctx) error {
	var body model.CreateChallengeJSONBody
	if err := httpapi.Decode(c, &body); err != nil {
		return err
	}
	device, err := httpapi.MemberID[id.Device](body.DeviceID)
	if err != nil {
		return problem.Field("device_id", err.Error())
	}
	return httpapi.Send(c, fiber.StatusOK, model.Challenge{Challenge: a.Authenticator.Challenge(device)})
}

func (a API) signIn(c *fiber.Ctx) error {
	var body model.CreateSessionJSONBody
	if err := httpapi.Decode(c, &body); err != nil {
		return err
	}
	var checks problem.Checks
	device, err := httpapi.MemberID[id.Device](body.DeviceID)
	checks.Field("device_id", err)
	checks.Require("challenge", body.Challenge != "")
	checks.Require("signature", body.Signature != "")
	checks.Field("risk_signals", risk.CheckSignals(body.RiskSignals))
	if err := checks.Err(); err != nil {
		return err
	}

	token, expiresAt, err := a.Authenticator.SignIn(c.UserContext(), session.ChallengeResponse{
		Device: device, Challenge: body.Challenge, Signature: body.Signature,
		RiskSignals: body.RiskSignals, CorrelationID: httpapi.CorrelationID(c),
	})
	if err != nil {
		return err
	}
	return httpapi.Send(c, fiber.StatusCreated, model.Session{Token: token, ExpiresAt: expiresAt.UTC()})
}

func (a API) signOut(c *fiber.Ctx, caller session.Caller) error {
	if _, err := groupcommit.Do(c.UserContext(), a.Committer, session.SignOut{Caller: caller}); err != nil {
		return err
	}
	return c.SendStatus(fiber.StatusNoContent)
}
