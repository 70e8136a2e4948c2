package notify_test

import (
	"crypto/rand"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func TestTheRecipientOfAReversalIsTold(t *testing.T) {
	s := shared(t)
	payer, shop := s.NewCustomer(1000), s.NewCustomer(0)
	paid := payer.Pay(shop, 20).TransferID
	asked := drive.Must(s.Ops(drive.Maker).RequestReversalWithResponse(t.Context(), paid,
		&opsclient.RequestReversalParams{IdempotencyKey: rand.Text()}, opsclient.Reversal{Reason: "Sent twice"}))(t)

	require.Equal(t, "200", drive.Result(s.Ops(drive.Checker).ApproveWithResponse(t.Context(), asked.JSON202.ApprovalID)))

	s.become("delivered", paid, "sent", "received", "returned", "reversed")
	told := map[string]sandboxclient.NotificationData{}
	for _, n := range s.Inbox.Read(shop.CustomerID, paid).Items {
		told[n.Type] = n.Data
	}
	require.Len(t, told, 2)
	assert.Equal(t, sandboxclient.NotificationData{
		TransferID: paid, CustomerID: shop.CustomerID, AccountID: shop.AccountID, Amount: 20, Currency: "KRW", Rail: "internal",
	}, told["transfer.reversed"])
}

func TestACustomerIsToldOnceOfEveryDeviceThatComesOrGoes(t *testing.T) {
	s := shared(t)
	c, ctx := s.NewCustomer(0), t.Context()
	_, byStaff := drive.NewKey(t)
	_, own := drive.NewKey(t)
	asked := drive.Must(s.Ops(drive.Maker).EnrolDeviceWithResponse(ctx, c.CustomerID, opsclient.NewDevice{PublicKeyPem: byStaff}))(t)
	approved := drive.Must(s.Ops(drive.Checker).ApproveWithResponse(ctx, asked.JSON202.ApprovalID))(t)
	toSign := drive.Must(c.Write().AddDeviceWithResponse(ctx, nil, writeclient.NewDevice{PublicKeyPem: own}))(t).ApplicationProblemJSON403.ToSign
	added := drive.Must(c.Write().AddDeviceWithResponse(ctx,
		&writeclient.AddDeviceParams{DeviceSignature: new(drive.Must(c.Device().Sign(toSign))(t))}, writeclient.NewDevice{PublicKeyPem: own}))(t)
	require.Equal(t, "204", drive.Result(c.Write().RevokeDeviceWithResponse(ctx, c.DeviceID, nil)))
	for range 2 {
		require.Equal(t, "200", drive.Result(s.Ops(drive.Maker).RevokeDeviceWithResponse(ctx, c.CustomerID, approved.JSON200.DeviceID)))
	}

	drive.Eventually(t, func(collect *assert.CollectT) {
		devices := map[string][]string{}
		for _, n := range s.Inbox.Read(c.CustomerID, "").Items {
			assert.Equal(collect, "ntf_"+strings.TrimPrefix(n.Data.DeviceID, "dev_")+"_"+strings.TrimPrefix(n.Type, "device."), n.NotificationID)
			devices[n.Type] = append(devices[n.Type], n.Data.DeviceID)
		}
		assert.Len(collect, devices, 2)
		assert.ElementsMatch(collect, []string{c.DeviceID, approved.JSON200.DeviceID, added.JSON201.DeviceID}, devices["device.enrolled"])
		assert.ElementsMatch(collect, []string{c.DeviceID, approved.JSON200.DeviceID}, devices["device.revoked"])
	})
}
