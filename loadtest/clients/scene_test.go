//go:build clients

// Package clients_test runs one set of scenarios with the Go, TypeScript and Kotlin clients, each installed outside the checkout.
package clients_test

import (
	"crypto/ecdsa"
	"crypto/rand"
	"crypto/x509"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func TestMain(m *testing.M) { testbed.Main(m) }

func TestEveryClient(t *testing.T) {
	for language, install := range map[string]installer{"go": installGo, "typescript": installTypeScript, "kotlin": installKotlin} {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			project := t.TempDir()
			require.NoError(t, os.CopyFS(project, os.DirFS(filepath.Join("testdata", language))))
			app := &runner{command: install(t, project)}
			t.Cleanup(app.kill)
			for _, name := range slices.Sorted(maps.Keys(scenarios)) {
				if !t.Run(name, func(t *testing.T) { scenarios[name](newScene(t, app)) }) {
					app.kill()
				}
			}
		})
	}
}

// scene is a customer with 1,000 won, whose first payment to anyone needs a step-up, and their app.
type scene struct {
	drive.Bank
	*road
	t          *testing.T
	app        *runner
	from, shop *drive.Customer
	settings   map[string]any
}

func newScene(t *testing.T, app *runner) scene {
	s := scene{Bank: drive.On(t, testbed.SharedBank(t)), road: &road{mishaps: map[string][]mishap{}, arrivals: map[string][]arrival{}}, t: t, app: app}
	s.from, s.shop = s.NewCustomers(sandboxclient.NewCustomers{Balance: 1000, Trusted: new(false)})[0], s.NewCustomer(0)
	key := s.encode(s.from.Device().Key)
	s.settings = map[string]any{
		"do": "start", "writeUrl": s.leadTo(t, s.Addresses.Write), "readUrl": s.leadTo(t, s.Addresses.Read), "folder": t.TempDir(),
		"deviceId": s.from.DeviceID, "deviceKey": key, "stepUpKey": key, "patience": 60_000, "agree": true,
	}
	s.start(nil)
	return s
}

func (s scene) encode(key *ecdsa.PrivateKey) []byte {
	return drive.Must(x509.MarshalPKCS8PrivateKey(key))(s.t)
}

// start makes the client anew, on the same storage, with some settings changed.
func (s scene) start(changes map[string]any) string {
	s.t.Helper()
	maps.Copy(s.settings, changes)
	return s.ask(s.settings)
}

func (s scene) ask(command map[string]any) string {
	s.t.Helper()
	s.app.tell(s.t, command)
	return s.app.hear(s.t)
}

func (s scene) do(what string) string {
	s.t.Helper()
	return s.ask(map[string]any{"do": what})
}

// sending is the command to pay the shop.
func (s scene) sending(amount int64) map[string]any {
	return sendingOf(s.from.Request(s.shop.Destination(), amount))
}

func sendingOf(request writeclient.TransferRequest) map[string]any {
	return map[string]any{"do": "send", "key": rand.Text(), "request": request}
}

func (s scene) expect(want, got string) {
	s.t.Helper()
	require.Equal(s.t, want, got)
}

func (s scene) shopHas(want int64) {
	s.t.Helper()
	require.Equal(s.t, want, s.shop.Account().LedgerBalance)
}

// distinct counts the values that a header had in the requests for transfers.
func (s scene) distinct(header string) int {
	values := map[string]bool{}
	for _, request := range s.seen(transfers) {
		values[request.Get(header)] = true
	}
	delete(values, "")
	return len(values)
}
