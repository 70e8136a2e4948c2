package opsapi

import (
	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/limit"
	"github.com/wonjang/wonjang/write-service/internal/onboarding"
	"github.com/wonjang/wonjang/write-service/internal/operator"
)

// limitsBody is a tier to start from, limits to set over it, or both.
type limitsBody struct {
	Tier string `json:"tier"`
	limit.Change
}

// readTier checks a body, and returns the limits of its tier if it names one.
func (a API) readTier(checks *problem.Checks, prefix string, body limitsBody) *limit.Limits {
	body.Check(checks, prefix)
	if body.Tier == "" {
		return nil
	}
	tier, err := a.Policy.Tiers.Limits(body.Tier)
	checks.Field(prefix+"tier", err)
	return &tier
}

func (a API) setLimits(c *fiber.Ctx, act audit.Act) error {
	var body limitsBody
	if err := httpapi.Decode(c, &body); err != nil {
		return err
	}
	var checks problem.Checks
	checks.Require("tier, per_transfer, daily or per_recipient", body != limitsBody{})
	set := &onboarding.SetLimits{Act: act, ID: id.Customer(act.Object.ID), Tier: a.readTier(&checks, "", body), Limits: body.Change}
	return a.applyLimits(c, set, checks)
}

func (a API) applyLimits(c *fiber.Ctx, set *onboarding.SetLimits, checks problem.Checks) error {
	if err := checks.Err(); err != nil {
		return err
	}
	if err := a.Committer.Do(c.UserContext(), set); err != nil {
		return err
	}
	return httpapi.Send(c, fiber.StatusOK, set.Standing)
}

func (a API) getCurrencyLimits(c *fiber.Ctx, _ operator.Operator) error {
	currency, err := httpapi.PathCurrency(c)
	if err != nil {
		return err
	}
	profile, err := onboarding.FindProfile(c.UserContext(), a.Pool, httpapi.PathID[id.Customer](c, "id"))
	if err != nil {
		return err
	}
	return httpapi.Send(c, fiber.StatusOK, profile.Customer.Allowance().Standing(currency, a.Policy.Tiers, clock.Now()))
}

func (a API) setCurrencyLimits(c *fiber.Ctx, act audit.Act) error {
	currency, err := httpapi.PathCurrency(c)
	if err != nil {
		return err
	}
	set := &onboarding.SetLimits{Act: act, ID: id.Customer(act.Object.ID), In: onboarding.Currency{Code: currency, Tiers: a.Policy.Tiers}}
	if err := httpapi.Decode(c, &set.Limits); err != nil {
		return err
	}
	var checks problem.Checks
	checks.Require("per_transfer, daily or per_recipient", set.Limits != limit.Change{})
	set.Limits.Check(&checks, "")
	return a.applyLimits(c, set, checks)
}

func (a API) setRiskProfile(c *fiber.Ctx, act audit.Act) error {
	var body struct {
		RiskProfile string `json:"risk_profile"`
	}
	if err := httpapi.Decode(c, &body); err != nil {
		return err
	}
	if err := a.Policy.CheckProfile(body.RiskProfile); err != nil {
		return problem.Field("risk_profile", err.Error())
	}
	if err := a.Committer.Do(c.UserContext(), onboarding.SetRiskProfile{Act: act, ID: id.Customer(act.Object.ID), RiskProfile: body.RiskProfile}); err != nil {
		return err
	}
	return httpapi.Send(c, fiber.StatusOK, body)
}
