package opsapi

import (
	"cmp"
	"strings"
	"time"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/mask"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/customer"
	"github.com/wonjang/wonjang/write-service/internal/limit"
	"github.com/wonjang/wonjang/write-service/internal/onboarding"
	"github.com/wonjang/wonjang/write-service/internal/operator"
	"github.com/wonjang/wonjang/write-service/internal/risk"
)

type deviceView struct {
	ID       id.Device   `json:"device_id"`
	Customer id.Customer `json:"customer_id"`
	Revoked  bool        `json:"revoked"`
}

func deviceOf(d customer.Device) deviceView { return deviceView{d.ID, d.Customer, d.Revoked} }

type customerView struct {
	ID          id.Customer    `json:"customer_id"`
	Name        string         `json:"name"`
	Limits      limit.Standing `json:"limits"`
	RiskProfile string         `json:"risk_profile"`
	Accounts    []accountView  `json:"accounts"`
	Devices     []deviceView   `json:"devices"`
}

func (a API) customerOf(p onboarding.Profile, unmasked bool) customerView {
	view := customerView{ID: p.Customer.ID, Name: p.Customer.Name, RiskProfile: p.Customer.RiskProfile, Limits: p.Customer.Limits.Standing(p.Customer.Usage, time.Now())}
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
	add := &onboarding.AddCustomer{
		Act: act, ID: id.Customer(act.Object.ID), Name: strings.TrimSpace(body.Name), Limits: tier.With(body.Limits.Change), RiskProfile: body.RiskProfile,
	}
	if err := a.Committer.Do(c.UserContext(), add); err != nil {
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

func (a API) enrolDevice(c *fiber.Ctx, act audit.Act) error {
	var body struct {
		PublicKeyPEM string `json:"public_key_pem"`
	}
	if err := httpapi.Decode(c, &body); err != nil {
		return err
	}
	key, err := customer.ParseDeviceKey(body.PublicKeyPEM)
	if err != nil {
		return problem.Field("public_key_pem", err.Error())
	}
	enrol := &onboarding.EnrolDevice{Act: act, Customer: id.Customer(act.Object.ID), Key: key}
	if err := a.Committer.Do(c.UserContext(), enrol); err != nil {
		return err
	}
	return httpapi.Send(c, fiber.StatusCreated, deviceOf(enrol.Device))
}

func (a API) revokeDevice(c *fiber.Ctx, act audit.Act) error {
	revoke := &onboarding.RevokeDevice{Act: act, Customer: httpapi.PathID[id.Customer](c, "id"), ID: id.Device(act.Object.ID)}
	if err := a.Committer.Do(c.UserContext(), revoke); err != nil {
		return err
	}
	return httpapi.Send(c, fiber.StatusOK, deviceOf(revoke.Device))
}
