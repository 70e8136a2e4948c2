package customerapi

import (
	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/limit"
	"github.com/wonjang/wonjang/write-service/internal/onboarding"
	"github.com/wonjang/wonjang/write-service/internal/session"
)

func (a API) getLimits(c *fiber.Ctx, caller session.Caller) error {
	currency, err := httpapi.PathCurrency(c)
	if err != nil {
		return err
	}
	check := &session.Check{Caller: caller}
	if err := a.Committer.Do(c.UserContext(), check); err != nil {
		return err
	}
	return httpapi.Send(c, fiber.StatusOK, check.Owner.Allowance().Standing(currency, a.Policy.Tiers, check.At))
}

func (a API) lowerLimits(c *fiber.Ctx, caller session.Caller) error {
	currency, err := httpapi.PathCurrency(c)
	if err != nil {
		return err
	}
	lower := &onboarding.LowerLimits{Caller: caller, In: onboarding.Currency{Code: currency, Tiers: a.Policy.Tiers}}
	if err := httpapi.Decode(c, &lower.Limits); err != nil {
		return err
	}
	var checks problem.Checks
	checks.Require("per_transfer, daily or per_recipient", lower.Limits != limit.Change{})
	lower.Limits.Check(&checks, "")
	if err := checks.Err(); err != nil {
		return err
	}
	if err := a.Committer.Do(c.UserContext(), lower); err != nil {
		return err
	}
	return httpapi.Send(c, fiber.StatusOK, lower.Standing)
}
