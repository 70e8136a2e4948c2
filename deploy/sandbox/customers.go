package sandbox

import (
	"context"
	"crypto/rand"
	"fmt"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"golang.org/x/sync/errgroup"

	"github.com/wonjang/wonjang/contracts/client"
	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/shared/keyfile"
	"github.com/wonjang/wonjang/shared/token"
)

const concurrentSignUps = 128

// AddCustomers creates customers, each with a device, a funded account and a
// token. It goes through the same APIs as a real bank's operators and apps.
func (b *Bank) AddCustomers(ctx context.Context, wanted sandboxclient.NewCustomers) ([]sandboxclient.Customer, error) {
	count := 1
	if wanted.Count != nil {
		count = *wanted.Count
	}
	customers := make([]sandboxclient.Customer, count)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(concurrentSignUps)
	for i := range customers {
		group.Go(func() (err error) {
			customers[i], err = b.addCustomer(ctx, wanted)
			return err
		})
	}
	return customers, group.Wait()
}

func (b *Bank) addCustomer(ctx context.Context, wanted sandboxclient.NewCustomers) (c sandboxclient.Customer, err error) {
	if c, err = b.addAccountHolder(ctx, wanted); err != nil {
		return c, err
	}
	if c.DeviceID, c.DeviceKeyPem, err = b.enrolDevice(ctx, c.CustomerID); err != nil {
		return c, err
	}
	if err := b.Fund(ctx, c.AccountID, wanted.Balance); err != nil { // after the device, which then needs no second operator
		return c, err
	}
	var lifetime time.Duration
	if wanted.TokenTTLSeconds != nil {
		lifetime = time.Duration(*wanted.TokenTTLSeconds) * time.Second
	}
	c.Token, err = b.signIn(ctx, c, lifetime)
	return c, err
}

// addAccountHolder creates a customer who has an empty account, and no device yet.
func (b *Bank) addAccountHolder(ctx context.Context, wanted sandboxclient.NewCustomers) (c sandboxclient.Customer, err error) {
	name := "Sandbox Customer"
	if wanted.Name != nil {
		name = *wanted.Name
	}
	var profile string
	if wanted.Trusted == nil || *wanted.Trusted {
		profile = trustedProfile
	}
	created, err := b.ops(0).CreateCustomerWithResponse(ctx, opsclient.NewCustomer{
		Name: name, RiskProfile: profile, Limits: &opsclient.LimitChange{PerTransfer: wanted.PerTransferLimit, Daily: wanted.DailyLimit},
	})
	if err := expect(201, created, err); err != nil {
		return c, fmt.Errorf("create a customer: %w", err)
	}
	c.CustomerID = created.JSON201.CustomerID

	opened, err := b.ops(0).OpenAccountWithResponse(ctx, c.CustomerID, opsclient.NewAccount{})
	if err := expect(201, opened, err); err != nil {
		return c, fmt.Errorf("open an account: %w", err)
	}
	c.AccountID, c.BankCode, c.AccountNumber = opened.JSON201.AccountID, opened.JSON201.BankCode, opened.JSON201.AccountNumber

	return c, nil
}

// Fund has one operator request money for an account, and another approve it.
func (b *Bank) Fund(ctx context.Context, account string, amount int64) error {
	if amount == 0 {
		return nil
	}
	requested, err := b.ops(0).RequestAdjustmentWithResponse(ctx, account,
		&opsclient.RequestAdjustmentParams{IdempotencyKey: rand.Text()}, opsclient.Adjustment{Amount: amount, Reason: "Sandbox funding"})
	if err := expect(202, requested, err); err != nil {
		return fmt.Errorf("request funding: %w", err)
	}
	approved, err := b.ops(1).ApproveWithResponse(ctx, requested.JSON202.ApprovalID)
	if err := expect(200, approved, err); err != nil {
		return fmt.Errorf("approve funding: %w", err)
	}
	return nil
}

func (b *Bank) enrolDevice(ctx context.Context, customer string) (device, privateKeyPEM string, err error) {
	key, privateKeyPEM, err := newKey()
	if err != nil {
		return "", "", err
	}
	publicKeyPEM, err := PublicPEM(key)
	if err != nil {
		return "", "", err
	}
	device, err = b.enrolKey(ctx, customer, opsclient.NewDevice{PublicKeyPem: publicKeyPEM})
	return device, privateKeyPEM, err
}

func (b *Bank) enrolKey(ctx context.Context, customer string, wanted opsclient.NewDevice) (device string, err error) {
	enrolled, err := b.ops(0).EnrolDeviceWithResponse(ctx, customer, wanted)
	if err := expect(201, enrolled, err); err != nil {
		return "", fmt.Errorf("enrol a device: %w", err)
	}
	return enrolled.JSON201.DeviceID, nil
}

// DeviceOf returns a sandbox customer's device, ready to sign.
func DeviceOf(c sandboxclient.Customer) (client.Device, error) {
	key, err := jwt.ParseECPrivateKeyFromPEM([]byte(c.DeviceKeyPem))
	return client.Device{ID: c.DeviceID, Key: key}, err
}

func (b *Bank) writeAPI() *writeclient.ClientWithResponses {
	return &writeclient.ClientWithResponses{ClientInterface: &writeclient.Client{Server: "http://" + b.Addresses.Write, Client: web}}
}

// signIn returns a token. The service has no way to ask for another lifetime
// than its own, so for that the sandbox signs the session again with the bank's key.
func (b *Bank) signIn(ctx context.Context, c sandboxclient.Customer, lifetime time.Duration) (string, error) {
	device, err := DeviceOf(c)
	if err != nil {
		return "", err
	}
	started, err := device.SignIn(ctx, b.writeAPI())
	if err != nil || lifetime == 0 {
		return started.Token, err
	}
	keys, err := keyfile.Open(token.KeyName, b.path("keys", "token-signing.pem"), keyfile.PrivatePEM)
	if err != nil {
		return "", err
	}
	session, err := token.NewVerifier(keys).Verify(started.Token, time.Now())
	if err != nil {
		return "", err
	}
	session.ExpiresAt = time.Now().Add(lifetime + time.Second - 1).Truncate(time.Second) // a token counts in whole seconds
	return token.Sign(keys.Ring().Active().Private, session)
}

// expect returns an error unless a call was answered with a status.
func expect(status int, reply interface {
	StatusCode() int
	GetBody() []byte
}, err error,
) error {
	if err == nil && reply.StatusCode() != status {
		return fmt.Errorf("%d %s", reply.StatusCode(), reply.GetBody())
	}
	return err
}
