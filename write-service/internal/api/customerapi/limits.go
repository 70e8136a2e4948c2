package customerapi

import (
	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/api/customerapi/model"
	"github.com/wonjang/wonjang/write-service/internal/domain/limit"
	"github.com/wonjang/wonjang/write-service/internal/retail/onboarding"
	"github.com/wonjang/wonjang/write-service/internal/retail/session"
	"github.com/wonjang/wonjang/write-service/internal/store/groupcommit"
)

func limitsOf(s limit.Standing) model.Limits {
	return model.Limits{Tier: s.Tier, PerTransfer: s.PerTransfer, Daily: s.Daily, PerRecipient: s.PerRecipient, UsedToday: s.UsedToday}
}

func (a API) getLimits(c *fiber.Ctx, caller session.Caller) error {
	currency, err := httpapi.PathCurrency(c)
	if err != nil {
		return err
	}
	admitted, err := groupcommit.Do(c.UserContext(), a.Committer, session.Check{Caller: caller})
	if err != nil {
		return err
	}
	return httpapi.Send(c, fiber.StatusOK, limitsOf(admitted.Customer.Allowance().Standing(currency, a.Policy.Tiers, admitted.At)))
}

func (a API) lowerLimits(c *fiber.Ctx, caller session.Caller) error {
	currency, err := httpapi.PathCurrency(c)
	if err != nil {
		return err
	}
	var body model.LimitChange
	if err := httpapi.Decode(c, &body); err != nil {
		return err
	}
	change := limit.Change{PerTransfer: body.PerTransfer, Daily: body.Daily, PerRecipient: body.PerRecipient}
	var checks problem.Checks
	checks.Require("per_transfer, daily or per_recipient", change != limit.Change{})
	change.Check(&checks, "")
	if err := checks.Err(); err != nil {
		return err
	}
	lower := &onboarding.LowerLimits{Caller: caller, In: onboarding.Currency{Code: currency, Tiers: a.Policy.Tiers}, Limits: change}
	standing, err := groupcommit.Do(c.UserContext(), a.Committer, lower)
	if err != nil {
		return err
	}
	return httpapi.Send(c, fiber.StatusOK, limitsOf(standing))
}
