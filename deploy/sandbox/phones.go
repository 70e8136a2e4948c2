package sandbox

import (
	"bytes"
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/x509"
	"encoding/pem"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/problem"
)

// Enough to meet the step-up for a large amount. No amount within it needs an operator's review.
const phoneBalance = 5_000_000

func (b *Bank) postPhone(c *fiber.Ctx) error {
	var wanted sandboxclient.NewPhone
	if err := httpapi.Decode(c, &wanted); err != nil {
		return err
	}
	if !isDeviceKey(wanted.PublicKeyPem) { // the bank would say so only after the customer was made
		return problem.Field("public_key_pem", "must be a P-256 public key as SPKI PEM")
	}
	if key := wanted.StepUpPublicKeyPem; key != "" && (!isDeviceKey(key) || key == wanted.PublicKeyPem) {
		return problem.Field("step_up_public_key_pem", "must be another P-256 public key as SPKI PEM")
	}
	phone, err := b.addPhone(c.UserContext(), opsclient.NewDevice{PublicKeyPem: wanted.PublicKeyPem, StepUpPublicKeyPem: wanted.StepUpPublicKeyPem, Label: "Demo app"})
	if err != nil {
		return problem.New(problem.Unavailable, "unavailable", "The bank did not do its part: "+err.Error())
	}
	return httpapi.Send(c, fiber.StatusCreated, phone)
}

func isDeviceKey(text string) bool {
	block, rest := pem.Decode([]byte(text))
	if block == nil || block.Type != "PUBLIC KEY" || len(bytes.TrimSpace(rest)) > 0 {
		return false
	}
	parsed, _ := x509.ParsePKIXPublicKey(block.Bytes)
	key, ok := parsed.(*ecdsa.PublicKey)
	return ok && key.Curve == elliptic.P256()
}

// addPhone makes an ordinary customer, whose private keys the sandbox never sees.
func (b *Bank) addPhone(ctx context.Context, wanted opsclient.NewDevice) (phone sandboxclient.Phone, err error) {
	owner, err := b.addAccountHolder(ctx, sandboxclient.NewCustomers{Name: new("Demo Phone"), Trusted: new(false)})
	if err != nil {
		return phone, err
	}
	shop, err := b.addAccountHolder(ctx, sandboxclient.NewCustomers{Name: new("Demo Shop")})
	if err != nil {
		return phone, err
	}
	device, err := b.enrolKey(ctx, owner.CustomerID, wanted)
	if err != nil {
		return phone, err
	}
	return sandboxclient.Phone{
		DeviceID: device, AccountID: owner.AccountID, BankCode: owner.BankCode, AccountNumber: owner.AccountNumber,
		ShopAccountNumber: shop.AccountNumber,
	}, b.Fund(ctx, owner.AccountID, phoneBalance)
}
