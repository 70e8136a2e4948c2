package opsapi

import (
	"fmt"
	"strings"
	"time"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/mask"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/customer"
	"github.com/wonjang/wonjang/write-service/internal/onboarding"
	"github.com/wonjang/wonjang/write-service/internal/operator"
)

type limitsView struct {
	PerTransfer money.Amount `json:"per_transfer"`
	Daily       money.Amount `json:"daily"`
	UsedToday   money.Amount `json:"used_today"`
}

func limitsOf(c customer.Customer) limitsView {
	return limitsView{c.Limits.PerTransfer, c.Limits.Daily, c.Usage.At(time.Now()).Amount}
}

type deviceView struct {
	ID       id.Device   `json:"device_id"`
	Customer id.Customer `json:"customer_id"`
	Revoked  bool        `json:"revoked"`
}

func deviceOf(d customer.Device) deviceView { return deviceView{d.ID, d.Customer, d.Revoked} }

type customerView struct {
	ID       id.Customer   `json:"customer_id"`
	Name     string        `json:"name"`
	Limits   limitsView    `json:"limits"`
	Accounts []accountView `json:"accounts"`
	Devices  []deviceView  `json:"devices"`
}

func (a API) customerOf(p onboarding.Profile, unmasked bool) customerView {
	view := customerView{ID: p.Customer.ID, Name: p.Customer.Name, Limits: limitsOf(p.Customer)}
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
		Name   string                 `json:"name"`
		Limits onboarding.LimitChange `json:"limits"`
	}
	if err := httpapi.Decode(c, &body); err != nil {
		return err
	}
	var checks problem.Checks
	checks.Field("name", checkLine(body.Name, 100))
	checkLimits(&checks, "limits.", body.Limits)
	if err := checks.Err(); err != nil {
		return err
	}
	add := &onboarding.AddCustomer{Act: act, ID: id.Customer(act.Object.ID), Name: strings.TrimSpace(body.Name), Limits: body.Limits}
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

func (a API) setLimits(c *fiber.Ctx, act audit.Act) error {
	set := &onboarding.SetLimits{Act: act, ID: id.Customer(act.Object.ID)}
	if err := httpapi.Decode(c, &set.Limits); err != nil {
		return err
	}
	var checks problem.Checks
	checks.Require("per_transfer or daily", set.Limits != onboarding.LimitChange{})
	checkLimits(&checks, "", set.Limits)
	if err := checks.Err(); err != nil {
		return err
	}
	if err := a.Committer.Do(c.UserContext(), set); err != nil {
		return err
	}
	return httpapi.Send(c, fiber.StatusOK, limitsOf(set.Customer))
}

func checkLimits(checks *problem.Checks, prefix string, change onboarding.LimitChange) {
	check := func(field string, limit *money.Amount) {
		if limit != nil && *limit != 0 && !limit.Movable() {
			checks.Field(prefix+field, fmt.Errorf("must be an integer from 0 to %d", money.MaxAmount))
		}
	}
	check("per_transfer", change.PerTransfer)
	check("daily", change.Daily)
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
