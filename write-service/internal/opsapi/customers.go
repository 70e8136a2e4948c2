package opsapi

import (
	"cmp"
	"strings"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/mask"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/limit"
	"github.com/wonjang/wonjang/write-service/internal/onboarding"
	"github.com/wonjang/wonjang/write-service/internal/operator"
	"github.com/wonjang/wonjang/write-service/internal/risk"
)

const uniqueViolation = "23505" // a SQLSTATE

type customerView struct {
	ID          id.Customer    `json:"customer_id"`
	Name        string         `json:"name"`
	Limits      limit.Standing `json:"limits"`
	RiskProfile string         `json:"risk_profile"`
	Accounts    []accountView  `json:"accounts"`
	Devices     []deviceView   `json:"devices"`
}

func (a API) customerOf(p onboarding.Profile, unmasked bool) customerView {
	view := customerView{ID: p.Customer.ID, Name: p.Customer.Name, RiskProfile: p.Customer.RiskProfile, Limits: p.Customer.Limits.Standing(p.Customer.Usage, clock.Now())}
	if !unmasked {
		view.Name = mask.Name(view.Name)
	}
	for _, account := range p.Accounts {
		view.Accounts = append(view.Accounts, a.accountOf(account, unmasked))
	}
	for _, device := range p.Devices {
		view.Devices = append(view.Devices, deviceOf(device))
	}
	return view
}

func (a API) addCustomer(c *fiber.Ctx, act audit.Act) error {
	var body struct {
		Name        string     `json:"name"`
		Limits      limitsBody `json:"limits"`
		RiskProfile string     `json:"risk_profile"`
	}
	body.RiskProfile = risk.Standard
	if err := httpapi.Decode(c, &body); err != nil {
		return err
	}
	body.Limits.Tier = cmp.Or(body.Limits.Tier, limit.Default.Tier)
	var checks problem.Checks
	checks.Field("name", checkLine(body.Name, 100))
	tier := a.readTier(&checks, "limits.", body.Limits)
	checks.Field("risk_profile", a.Policy.CheckProfile(body.RiskProfile))
	if err := checks.Err(); err != nil {
		return err
	}
	created, err := idToCreate(a, c, act, id.Customer(act.Object.ID))
	if err != nil {
		return err
	}
	add := &onboarding.AddCustomer{
		Act: act, ID: created, Name: strings.TrimSpace(body.Name), Limits: tier.With(body.Limits.Change), RiskProfile: body.RiskProfile,
	}
	err = a.Committer.Do(c.UserContext(), add)
	if postgres.Code(err) == uniqueViolation { // a row that does not exist has no lock, so a repeat on another instance can get in first
		err = a.Committer.Do(c.UserContext(), add)
	}
	if err != nil {
		return err
	}
	return httpapi.Send(c, fiber.StatusCreated, a.customerOf(onboarding.Profile{Customer: add.Customer}, true))
}

func (a API) getCustomer(c *fiber.Ctx, who operator.Operator) error {
	profile, err := onboarding.FindProfile(c.UserContext(), a.Pool, httpapi.PathID[id.Customer](c, "id"))
	if err != nil {
		return err
	}
	return httpapi.Send(c, fiber.StatusOK, a.customerOf(profile, who.SeesUnmasked()))
}
