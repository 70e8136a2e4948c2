package staff

import (
	"context"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/operator"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/limit"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
	"github.com/wonjang/wonjang/write-service/internal/retail/onboarding"
	"github.com/wonjang/wonjang/write-service/internal/store/groupcommit"
)

// CurrencyLimitChange sets a customer's limits in one currency.
type CurrencyLimitChange struct {
	Currency money.Currency
	Limits   opsmodel.CurrencyLimitChange
}

// CustomerCurrency names a customer's limits in one currency.
type CustomerCurrency struct {
	Customer id.Customer
	Currency money.Currency
}

func (s Services) setLimits(ctx context.Context, act audit.Act, r Request[opsmodel.LimitChange]) (opsmodel.Limits, error) {
	var checks problem.Checks
	checks.Require("tier, per_transfer, daily or per_recipient", r.Body != opsmodel.LimitChange{})
	tier, overTier := s.parseLimits(&checks, "", r.Body)
	if err := checks.Err(); err != nil {
		return opsmodel.Limits{}, err
	}
	return s.applyLimits(ctx, &onboarding.SetLimits{Act: act, ID: id.Customer(act.Object.ID), Tier: tier, Limits: overTier})
}

// parseLimits returns the limits of the tier that a body names, or nil if it names none, and the limits to set over them.
func (s Services) parseLimits(checks *problem.Checks, prefix string, body opsmodel.LimitChange) (*limit.Limits, limit.Change) {
	change := limit.Change{PerTransfer: body.PerTransfer, Daily: body.Daily, PerRecipient: body.PerRecipient}
	change.Check(checks, prefix)
	if body.Tier == "" {
		return nil, change
	}
	tier, err := s.Policy.Tiers.Limits(body.Tier)
	checks.Field(prefix+"tier", err)
	return &tier, change
}

func (s Services) setCurrencyLimits(ctx context.Context, act audit.Act, r Request[CurrencyLimitChange]) (opsmodel.Limits, error) {
	body := r.Body.Limits
	change := limit.Change{PerTransfer: body.PerTransfer, Daily: body.Daily, PerRecipient: body.PerRecipient}
	var checks problem.Checks
	checks.Require("per_transfer, daily or per_recipient", change != limit.Change{})
	change.Check(&checks, "")
	if err := checks.Err(); err != nil {
		return opsmodel.Limits{}, err
	}
	return s.applyLimits(ctx, &onboarding.SetLimits{
		Act: act, ID: id.Customer(act.Object.ID), In: onboarding.Currency{Code: r.Body.Currency, Tiers: s.Policy.Tiers}, Limits: change,
	})
}

func (s Services) applyLimits(ctx context.Context, set *onboarding.SetLimits) (opsmodel.Limits, error) {
	standing, err := groupcommit.Do(ctx, s.Committer, set)
	if err != nil {
		return opsmodel.Limits{}, err
	}
	return limitsView(standing), nil
}

func (s Services) getCurrencyLimits(ctx context.Context, _ operator.Operator, wanted CustomerCurrency) (opsmodel.Limits, error) {
	profile, err := onboarding.FindProfile(ctx, s.Pool, wanted.Customer)
	if err != nil {
		return opsmodel.Limits{}, err
	}
	return limitsView(profile.Customer.Allowance().Standing(wanted.Currency, s.Policy.Tiers, clock.Now())), nil
}

func limitsView(l limit.Standing) opsmodel.Limits {
	return opsmodel.Limits{Tier: l.Tier, PerTransfer: l.PerTransfer, Daily: l.Daily, PerRecipient: l.PerRecipient, UsedToday: l.UsedToday}
}
