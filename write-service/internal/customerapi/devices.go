package customerapi

import (
	"errors"

	"github.com/google/uuid"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/customer"
	"github.com/wonjang/wonjang/write-service/internal/idempotency"
	"github.com/wonjang/wonjang/write-service/internal/onboarding"
	"github.com/wonjang/wonjang/write-service/internal/risk"
	"github.com/wonjang/wonjang/write-service/internal/session"
)

func (a API) addDevice(c *fiber.Ctx, caller session.Caller) (err error) {
	var body struct {
		PublicKeyPEM string `json:"public_key_pem"`
	}
	if err := httpapi.Decode(c, &body); err != nil {
		return err
	}
	add := &onboarding.AddOwnDevice{Policy: a.Policy, Caller: caller, Address: a.addressOf(c)}
	if add.Key, err = customer.ParseDeviceKey(body.PublicKeyPEM); err != nil {
		return problem.Field("public_key_pem", err.Error())
	}
	keyed, err := httpapi.OptionalKey(c)
	if err != nil {
		return err
	}
	signed, err := a.Gate.Checker(c.UserContext(), caller, c.Get("Device-Signature"))
	if err != nil {
		return err
	}
	fresh := id.New[id.Device]()
	if add.ID, add.Signature = fresh, signed(add.ToSign()); add.Signature == session.Genuine { // until then the key stays free
		if add.ID, err = idempotency.Reserve(c.UserContext(), a.Pool, uuid.UUID(caller.Customer), keyed.Key, keyed.Hash, fresh); err != nil {
			return a.confirm(c, caller, err)
		}
	}
	switch err := a.Committer.Do(c.UserContext(), add); {
	case errors.Is(err, risk.ErrStepUp):
		return askToSign(c, add.ToSign())
	case err != nil:
		return err
	case add.Device.ID != fresh:
		httpapi.MarkReplayed(c)
	}
	return httpapi.Send(c, fiber.StatusCreated, map[string]id.Device{"device_id": add.Device.ID})
}
