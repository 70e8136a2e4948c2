package customerapi

import (
	"time"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/risk"
	"github.com/wonjang/wonjang/write-service/internal/session"
)

func (a API) challenge(c *fiber.Ctx) error {
	var body struct {
		DeviceID string `json:"device_id"`
	}
	if err := httpapi.Decode(c, &body); err != nil {
		return err
	}
	device, err := httpapi.MemberID[id.Device](body.DeviceID)
	if err != nil {
		return problem.Field("device_id", err.Error())
	}
	return httpapi.Send(c, fiber.StatusOK, map[string]string{"challenge": a.Gate.Challenge(device)})
}

func (a API) signIn(c *fiber.Ctx) error {
	var body struct {
		DeviceID    string   `json:"device_id"`
		Challenge   string   `json:"challenge"`
		Signature   string   `json:"signature"`
		RiskSignals []string `json:"risk_signals"`
	}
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

	token, expiresAt, err := a.Gate.SignIn(c.UserContext(), session.Proof{
		Device: device, Challenge: body.Challenge, Signature: body.Signature,
		RiskSignals: body.RiskSignals, CorrelationID: httpapi.CorrelationID(c),
	})
	if err != nil {
		return err
	}
	return httpapi.Send(c, fiber.StatusCreated, struct {
		Token     string    `json:"token"`
		ExpiresAt time.Time `json:"expires_at"`
	}{token, expiresAt.UTC()})
}

func (a API) signOut(c *fiber.Ctx, caller session.Caller) error {
	if err := a.Committer.Do(c.UserContext(), session.SignOut{Caller: caller}); err != nil {
		return err
	}
	return c.SendStatus(fiber.StatusNoContent)
}
