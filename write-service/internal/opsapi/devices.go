package opsapi

import (
	"errors"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/approval"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/customer"
	"github.com/wonjang/wonjang/write-service/internal/delegation"
	"github.com/wonjang/wonjang/write-service/internal/held"
	"github.com/wonjang/wonjang/write-service/internal/onboarding"
)

type deviceView struct {
	ID          id.Device   `json:"device_id"`
	Customer    id.Customer `json:"customer_id"`
	Revoked     bool        `json:"revoked"`
	Fingerprint string      `json:"key_sha256"`
	EnrolledBy  id.Device   `json:"enrolled_by,omitzero"`
}

func deviceOf(d customer.Device) deviceView {
	return deviceView{d.ID, d.Customer, d.Revoked, d.Key.Fingerprint(), d.EnrolledBy}
}

// enrolDevice enrols a brand-new customer's first device at once, and asks a second operator about any other.
func (a API) enrolDevice(c *fiber.Ctx, act audit.Act) (err error) {
	var body struct {
		PublicKeyPEM string  `json:"public_key_pem"`
		Reason       *string `json:"reason"`
	}
	if err := httpapi.Decode(c, &body); err != nil {
		return err
	}
	enrol := &onboarding.EnrolFirstDevice{Act: act, Customer: id.Customer(act.Object.ID)}
	var checks problem.Checks
	enrol.Key, err = customer.ParseDeviceKey(body.PublicKeyPEM)
	checks.Field("public_key_pem", err)
	reason := optionalReason(&checks, body.Reason)
	if err := checks.Err(); err != nil {
		return err
	}
	if enrol.ID, err = idToCreate(a, c, act, id.New[id.Device]()); err != nil {
		return err
	}
	key := "\n" + enrol.ID.String() // no header can spell it, and a repeat has the same
	asked := approval.Request{Kind: approval.Device, Reason: reason, Access: approval.Access{Customer: enrol.Customer, Key: enrol.Key}}
	switch waited, err := a.Desk.HasKey(c.UserContext(), id.Operator(act.Actor), key); {
	case err != nil:
		return err
	case waited:
		return a.sendRequest(c, act, key, asked)
	}
	if enrol.Awaited, err = a.Desk.AwaitsCredit(c.UserContext(), enrol.Customer); err != nil {
		return err
	}
	switch err := a.Committer.Do(c.UserContext(), enrol); {
	case errors.Is(err, onboarding.ErrNotBrandNew):
		return a.sendRequest(c, act, key, asked)
	case err != nil:
		return err
	}
	return httpapi.Send(c, fiber.StatusCreated, deviceOf(enrol.Device))
}

func (a API) revokeDevice(replaced bool) func(*fiber.Ctx, audit.Act) error {
	return func(c *fiber.Ctx, act audit.Act) error {
		revoke := &onboarding.RevokeDevice{Act: act, Customer: httpapi.PathID[id.Customer](c, "id"), ID: id.Device(act.Object.ID), Replaced: replaced}
		if err := a.Committer.Do(c.UserContext(), revoke); err != nil {
			return err
		}
		view := struct {
			deviceView
			Others  []id.Device     `json:"also_revoked_ids"`
			Stopped []id.Transfer   `json:"stopped_transfer_ids"`
			Ended   []id.Delegation `json:"ended_delegation_ids"`
		}{deviceView: deviceOf(revoke.Revoked[0])}
		for _, device := range revoke.Revoked {
			if !replaced {
				ended, err := delegation.EndGrantedBy(c.UserContext(), a.Pool, a.Committer, act.Origin, device)
				if err != nil {
					return err
				}
				view.Ended = append(view.Ended, ended...)
			}
			stopped, err := held.Stopper{Pool: a.Pool, Committer: a.Committer}.StopAll(c.UserContext(), act.Origin, device)
			if err != nil {
				return err
			}
			if view.Stopped = append(view.Stopped, stopped...); device.ID != revoke.ID {
				view.Others = append(view.Others, device.ID)
			}
		}
		return httpapi.Send(c, fiber.StatusOK, view)
	}
}
