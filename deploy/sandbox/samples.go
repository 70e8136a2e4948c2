package sandbox

import (
	"context"
	"crypto/sha256"
	"encoding/pem"
	"fmt"
	"time"

	"github.com/wonjang/wonjang/contracts/client"
	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
)

// samples is a test customer who has one of everything, for the API reference's examples.
type samples struct {
	bank                 *Bank
	me, friend, relative sandboxclient.Customer
	device               client.Device
	app, friendsApp      *client.App
	nextWeek             time.Time
	values               map[string]string // by their names in the reference's examples.yaml
}

func (b *Bank) addSamples(ctx context.Context) (map[string]string, error) {
	people, err := b.AddCustomers(ctx, sandboxclient.NewCustomers{Balance: 1_000_000, Count: new(3), TokenTTLSeconds: new(24 * 60 * 60)})
	if err != nil {
		return nil, err
	}
	s := samples{bank: b, me: people[0], friend: people[1], relative: people[2], nextWeek: time.Now().AddDate(0, 0, 7).UTC().Truncate(time.Hour)}
	if s.friendsApp, _, err = b.appOf(s.friend); err != nil {
		return nil, err
	}
	if s.app, s.device, err = b.appOf(s.me); err != nil {
		return nil, err
	}
	s.values = map[string]string{
		"token": s.me.Token, "account_id": s.me.AccountID, "device_id": s.me.DeviceID, "bank_code": s.me.BankCode,
		"friend_customer_id": s.friend.CustomerID, "friend_account_number": s.friend.AccountNumber, "next_week": s.nextWeek.Format(time.RFC3339),
	}
	for _, add := range []func(context.Context) error{s.addTransfers, s.addOrders, s.addBatch, s.addClaim, s.addPotAndDelegate, s.addDevice, s.addSignatures} {
		if err := add(ctx); err != nil {
			return nil, err
		}
	}
	return s.values, nil
}

func (b *Bank) appOf(c sandboxclient.Customer) (*client.App, client.Device, error) {
	device, err := DeviceOf(c)
	return client.NewApp(client.Config{
		WriteURL: "http://" + b.Addresses.Write, ReadURL: "http://" + b.Addresses.Read, Device: device,
		HTTP: web, Patience: 10 * time.Second, Signatures: client.SignatureFolder(b.path("signatures")),
	}), device, err
}

func destinationOf(c sandboxclient.Customer) writeclient.Destination {
	return writeclient.Destination{BankCode: c.BankCode, AccountNumber: c.AccountNumber}
}

func (s samples) addTransfers(ctx context.Context) error {
	for name, hold := range map[string]writeclient.Hold{"transfer_id": "", "delayed_transfer_id": writeclient.HoldDelayed, "escrow_transfer_id": writeclient.HoldEscrow} {
		request := writeclient.TransferRequest{SourceAccountID: s.me.AccountID, Destination: destinationOf(s.friend), Amount: 10_000, Currency: "KRW"}
		if hold != "" {
			request.Hold, request.ExecuteAt = &hold, &s.nextWeek
		}
		sent, err := s.app.Send(ctx, client.NewKey(), request)
		if err != nil {
			return err
		}
		s.values[name] = sent.TransferID
	}
	return nil
}

func (s samples) addOrders(ctx context.Context) error {
	for _, name := range []string{"standing_order_id", "standing_order_id_to_pause", "standing_order_id_to_cancel"} {
		placed, err := s.app.PlaceOrder(ctx, client.NewKey(), writeclient.StandingOrderRequest{
			SourceAccountID: s.me.AccountID, Destination: destinationOf(s.friend), Amount: 10_000, Currency: "KRW", StartsAt: s.nextWeek, Rrule: "FREQ=MONTHLY",
		})
		if err != nil {
			return err
		}
		s.values[name] = placed.StandingOrderID
	}
	return nil
}

// addBatch pays an account that the network is slow with, and cancels that. A batch that was left alone would be done, and too late to cancel.
func (s samples) addBatch(ctx context.Context) error {
	slow := writeclient.Destination{BankCode: "088", AccountNumber: "1105550004"}
	taken, err := s.app.Write.CreateBatchWithResponse(ctx, &writeclient.CreateBatchParams{IdempotencyKey: client.NewKey()}, writeclient.BatchRequest{
		SourceAccountID: s.me.AccountID, Currency: "KRW", Total: 1000, Items: []writeclient.BatchItem{{Destination: slow, Amount: 1000}},
	})
	if err := expect(202, taken, err); err != nil {
		return err
	}
	s.values["batch_id"] = taken.JSON202.BatchID
	_, err = s.app.Write.CancelBatchWithResponse(ctx, taken.JSON202.BatchID)
	return err
}

// addClaim has the friend ask for a transfer back. The customer can see that once it has evidence.
func (s samples) addClaim(ctx context.Context) error {
	mistake, err := s.friendsApp.Send(ctx, client.NewKey(), writeclient.TransferRequest{
		SourceAccountID: s.friend.AccountID, Destination: destinationOf(s.me), Amount: 30_000, Currency: "KRW",
	})
	if err != nil {
		return err
	}
	opened, err := s.friendsApp.Write.OpenClaimWithResponse(ctx, mistake.TransferID, writeclient.NewClaim{Reason: "I mistyped the number."})
	if err := expect(201, opened, err); err != nil {
		return err
	}
	s.values["claim_id"] = opened.JSON201.ClaimID
	attached, err := s.bank.ops(0).AttachEvidenceWithResponse(ctx, opened.JSON201.ClaimID, opsclient.Note{Note: "The two numbers differ in one digit."})
	return expect(200, attached, err)
}

func (s samples) addPotAndDelegate(ctx context.Context) error {
	pot, err := s.app.Write.OpenPotWithResponse(ctx, writeclient.NewPot{Name: "Rainy day", Currency: "KRW"})
	if err := expect(201, pot, err); err != nil {
		return err
	}
	granted, err := s.app.Write.GrantDelegationWithResponse(ctx, s.me.AccountID, nil, writeclient.Terms{CustomerID: s.relative.CustomerID, Access: writeclient.AccessView})
	if err := expect(201, granted, err); err != nil {
		return err
	}
	s.values["pot_account_id"], s.values["delegation_id"] = pot.JSON201.AccountID, granted.JSON201.DelegationID
	return nil
}

func (s samples) addDevice(ctx context.Context) error {
	key, _, err := newKey()
	if err == nil {
		s.values["lost_device_id"], err = s.app.AddDevice(ctx, client.NewDevice{Key: &key.PublicKey, Label: "Old phone"})
	}
	return err
}

// addSignatures signs ahead what the examples must have signed, since the page has no key.
func (s samples) addSignatures(ctx context.Context) error {
	asked, err := s.bank.writeAPI().CreateChallengeWithResponse(ctx, writeclient.CreateChallengeJSONRequestBody{DeviceID: s.me.DeviceID})
	if err := expect(200, asked, err); err != nil {
		return err
	}
	s.values["challenge"] = asked.JSON200.Challenge
	fingerprints := map[string]string{}
	for _, name := range []string{"new_device_key", "step_up_key"} {
		key, _, err := newKey()
		if err == nil {
			s.values[name], err = PublicPEM(key)
		}
		if err != nil {
			return err
		}
		block, _ := pem.Decode([]byte(s.values[name]))
		fingerprints[name] = fmt.Sprintf("%x", sha256.Sum256(block.Bytes))
	}
	for name, text := range map[string]string{
		"challenge_signature":   asked.JSON200.Challenge,
		"new_device_signature":  "device." + s.me.CustomerID + "." + fingerprints["new_device_key"],
		"revocation_signature":  "revoke." + s.values["lost_device_id"] + ".lost",
		"step_up_key_signature": "step_up_key." + s.me.DeviceID + "." + fingerprints["step_up_key"],
	} {
		if s.values[name], err = s.device.Sign(text); err != nil {
			return err
		}
	}
	return nil
}
