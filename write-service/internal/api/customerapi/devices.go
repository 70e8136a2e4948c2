package customerapi

import (
	"cmp"
	"errors"

	"github.com/gofiber/fiber/v2"
	"github.com/google/uuid"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/token"
	"github.com/wonjang/wonjang/write-service/internal/api/customerapi/model"
	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
	"github.com/wonjang/wonjang/write-service/internal/domain/risk"
	"github.com/wonjang/wonjang/write-service/internal/platform/calendar"
	"github.com/wonjang/wonjang/write-service/internal/retail/onboarding"
	"github.com/wonjang/wonjang/write-service/internal/retail/session"
	"github.com/wonjang/wonjang/write-service/internal/store/groupcommit"
	"github.com/wonjang/wonjang/write-service/internal/store/idempotency"
)

// deviceSignature is the header with the step-up of a request about devices.
const deviceSignature = "Device-Signature"

func deviceOf(caller session.Caller, d onboarding.ListedDevice) model.Device {
	return model.Device{
		DeviceID: d.ID, Label: d.Label, Current: d.ID == caller.Device, Revoked: d.Revoked, EnrolledBy: d.EnrolledBy,
		KeySHA256: d.Key.Fingerprint(), StepUpKeySHA256: d.StepUpKey.Fingerprint(),
		EnrolledAt: d.EnrolledAt, LastSignedInAt: d.LastSignedInAt, RevokedAt: d.RevokedAt,
	}
}

func (a API) getMe(c *fiber.Ctx, caller session.Caller) error {
	device, readErr := onboarding.FindDevice(c.UserContext(), a.Pool, caller.Customer, caller.Device)
	admitted, err := groupcommit.Do(c.UserContext(), a.Committer, session.Check{Caller: caller})
	if err := cmp.Or(err, readErr); err != nil {
		return err
	}
	me := admitted.Customer
	return httpapi.Send(c, fiber.StatusOK, model.Me{
		CustomerID: me.ID, Name: me.Name, AccountIDs: me.Accounts, Device: deviceOf(caller, device), BankCode: a.BankCode, TimeZone: calendar.Zone().String(),
	})
}

func (a API) listDevices(c *fiber.Ctx, caller session.Caller) error {
	return httpapi.ListByID(c,
		func(before id.Device, limit int) ([]onboarding.ListedDevice, error) {
			devices, err := onboarding.ListDevices(c.UserContext(), a.Pool, caller.Customer, before, limit)
			return devices, a.confirmSession(c, caller, err)
		},
		func(d onboarding.ListedDevice) (id.Device, model.Device) { return d.ID, deviceOf(caller, d) })
}

func (a API) addDevice(c *fiber.Ctx, caller session.Caller) (err error) {
	var body model.NewDevice
	if err := httpapi.Decode(c, &body); err != nil {
		return err
	}
	var checks problem.Checks
	add := &onboarding.AddOwnDevice{
		Policy: a.Policy, Caller: caller, Address: a.clientAddress(c),
		Enrolment: customer.ParseEnrolment(&checks, body.PublicKeyPEM, body.StepUpPublicKeyPEM, body.Label),
	}
	if err := checks.Err(); err != nil {
		return err
	}
	keyed, err := httpapi.OptionalKey(c)
	if err != nil {
		return err
	}
	signed, err := a.Authenticator.SignatureVerifier(c.UserContext(), caller, c.Get(deviceSignature))
	if err != nil {
		return err
	}
	fresh := id.New[id.Device]()
	add.ID, add.Signature = fresh, signed(add.ToSign())
	// Only a request with a good signature uses up its idempotency key.
	if add.Signature == session.ValidSignature {
		if add.ID, err = idempotency.Reserve(c.UserContext(), a.Pool, uuid.UUID(caller.Customer), keyed.Key, keyed.Hash, fresh); err != nil {
			return a.confirmSession(c, caller, err)
		}
	}
	device, err := groupcommit.Do(c.UserContext(), a.Committer, add)
	switch {
	case errors.Is(err, risk.ErrStepUp):
		return askToSign(c, add.ToSign())
	case err != nil:
		return err
	case device.ID != fresh:
		httpapi.MarkReplayed(c)
	}
	return httpapi.Send(c, fiber.StatusCreated, model.AddedDevice{DeviceID: device.ID})
}

func (a API) addStepUpKey(c *fiber.Ctx, caller session.Caller) (err error) {
	var body model.StepUpKey
	if err := httpapi.Decode(c, &body); err != nil {
		return err
	}
	add := &onboarding.AddStepUpKey{Policy: a.Policy, Caller: caller, Address: a.clientAddress(c)}
	if add.Key, err = customer.ParseDeviceKey(body.StepUpPublicKeyPEM); err != nil {
		return problem.Field("step_up_public_key_pem", err.Error())
	}
	signed, err := a.Authenticator.SignatureVerifier(c.UserContext(), caller, c.Get(deviceSignature))
	if err != nil {
		return err
	}
	add.Signature = signed(add.ToSign())
	switch _, err := groupcommit.Do(c.UserContext(), a.Committer, add); {
	case errors.Is(err, risk.ErrStepUp):
		return askToSign(c, add.ToSign())
	case err != nil:
		return err
	}
	return c.SendStatus(fiber.StatusNoContent)
}

func (a API) revokeDevice(c *fiber.Ctx, caller session.Caller) (err error) {
	ctx, revoke := c.UserContext(), &onboarding.RevokeOwnDevice{Caller: caller, ID: httpapi.PathID[id.Device](c, "id")}
	itself := revoke.ID == caller.Device
	if revoke.Replaced, err = httpapi.QueryBool(c, "replaced", itself); err != nil {
		return err
	}
	signed, err := a.Authenticator.SignatureVerifier(ctx, caller, c.Get(deviceSignature))
	if err != nil {
		return err
	}
	revoke.Signature = signed(revoke.ToSign())
	revoked, err := groupcommit.Do(ctx, a.Committer, revoke)
	switch {
	case errors.Is(err, risk.ErrStepUp):
		return askToSign(c, revoke.ToSign())
	case errors.Is(err, token.ErrDeviceRevoked) && itself:
		// This may repeat a request that was cut short after its commit. The token is refused, but the work is finished.
		return cmp.Or(onboarding.ClearUpAgain(ctx, a.Pool, a.Committer, caller.Origin(), caller.Customer, caller.Device), err)
	case err != nil:
		return err
	}
	if _, err := onboarding.ClearUp(ctx, a.Pool, a.Committer, caller.Origin(), revoked, revoke.Replaced); err != nil {
		return err
	}
	return c.SendStatus(fiber.StatusNoContent)
}
