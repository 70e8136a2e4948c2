// Package protect_test holds the running bank to what guards a customer: risk
// grades, limits, delegation, held transfers and rate limits.
package protect_test

import (
	"crypto/rand"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client"
	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func TestMain(m *testing.M) {
	_ = flag.Set("test.parallel", "4") // many of these tests wait for a time to come
	testbed.Main(m)
}

type scene struct {
	drive.Bank
	t *testing.T
}

// shared returns the sandbox as `make run` starts it.
func shared(t *testing.T) scene {
	t.Helper()
	t.Parallel()
	return scene{drive.On(t, testbed.SharedBank(t)), t}
}

func own(t *testing.T, edits ...func(*sandbox.NetworkFile)) scene {
	t.Helper()
	t.Parallel()
	return scene{drive.On(t, testbed.NewBank(t, edits...)), t}
}

// elsewhere is an account at another bank that settles at once.
var elsewhere = writeclient.Destination{BankCode: "088", AccountNumber: "110123456789"}

// ordinary returns a customer on the standard profile.
func (s scene) ordinary(balance int64) *drive.Customer {
	return s.NewCustomers(sandboxclient.NewCustomers{Balance: balance, Trusted: new(false)})[0]
}

// instance starts the customer API under another policy, and returns its address.
func (s scene) instance(policy string, flags ...string) string {
	s.t.Helper()
	path := filepath.Join(s.t.TempDir(), "policy.yaml")
	require.NoError(s.t, os.WriteFile(path, []byte(policy), 0o600))
	part := drive.Must(s.AddService(s.t.Context(), sandbox.WriteProgram, append(flags, "--roles=api", "--policy-file", path)...))(s.t)
	s.t.Cleanup(part.Kill)
	return part.Address
}

func (s scene) signIn(c *drive.Customer, signals ...string) *drive.Customer {
	s.t.Helper()
	return c.WithToken(drive.Must(c.Device().SignIn(s.t.Context(), c.Write(), signals...))(s.t).Token)
}

// otherDevice enrols a second device, and returns it and the customer signed in on it.
func (s scene) otherDevice(c *drive.Customer) (client.Device, *drive.Customer) {
	s.t.Helper()
	key, public := drive.NewKey(s.t)
	requested := drive.Must(s.Ops(drive.Maker).EnrolDeviceWithResponse(s.t.Context(), c.CustomerID, opsclient.NewDevice{PublicKeyPem: public}))(s.t)
	require.Equal(s.t, "202", drive.Outcome(requested))
	approved := drive.Must(s.Ops(drive.Checker).ApproveWithResponse(s.t.Context(), requested.JSON202.ApprovalID))(s.t)
	device := client.Device{ID: approved.JSON200.DeviceID, Key: key}
	return device, c.WithToken(drive.Must(device.SignIn(s.t.Context(), c.Write()))(s.t).Token)
}

func (s scene) try(from *drive.Customer, to writeclient.Destination, amount int64) string {
	s.t.Helper()
	return drive.Outcome(from.Send(rand.Text(), from.Request(to, amount)))
}

// challenged posts a transfer that has to be signed, and returns the text to sign.
func (s scene) challenged(from *drive.Customer, key string, request writeclient.TransferRequest) string {
	s.t.Helper()
	asked := from.Send(key, request)
	require.Equal(s.t, "403 step_up_required", drive.Outcome(asked))
	return asked.ApplicationProblemJSON403.ToSign
}

// stepUp posts a transfer, and passes its challenge.
func (s scene) stepUp(from *drive.Customer, request writeclient.TransferRequest) *writeclient.CreateTransferReply {
	s.t.Helper()
	key := rand.Text()
	return from.SendSigned(key, request, drive.Must(from.Device().Sign(s.challenged(from, key, request)))(s.t))
}

func (s scene) open(reply *writeclient.CreateTransferReply, pendingReason string) string {
	s.t.Helper()
	require.Equal(s.t, "202", drive.Outcome(reply))
	require.Equal(s.t, pendingReason, reply.JSON202.PendingReason)
	return reply.JSON202.TransferID
}

func summary(t *writeclient.Transfer) string {
	return strings.TrimSpace(string(t.Status) + " " + t.Reason)
}

func (s scene) becomes(viewer *drive.Customer, transfer, want string) {
	s.t.Helper()
	drive.Eventually(s.t, func(c *assert.CollectT) {
		read, err := viewer.Write().GetTransferWithResponse(s.t.Context(), transfer, nil)
		require.Equal(c, "200", drive.Result(read, err))
		assert.Equal(c, want, summary(read.JSON200))
	})
}

// money is a customer's balance, what is available of it, and their usage today.
func money(c *drive.Customer) [3]int64 {
	account := c.Account()
	return [3]int64{account.LedgerBalance, account.AvailableBalance, c.UsedToday()}
}

func (s scene) timeline(transfer, kind string) (items []map[string]any) {
	s.t.Helper()
	for _, item := range drive.Must(s.Ops(drive.Support).GetTimelineWithResponse(s.t.Context(), transfer))(s.t).JSON200.Items {
		if item.Kind == kind {
			items = append(items, item.AdditionalProperties)
		}
	}
	return items
}
