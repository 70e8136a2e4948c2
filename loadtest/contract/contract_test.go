//go:build schemathesis

// Package contract has an outside tool make up requests from each OpenAPI document,
// valid and not, and hold a sandbox's replies to it.
package contract

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/contracts/openapi"
	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
	"github.com/wonjang/wonjang/shared/httpapi"
)

func TestMain(m *testing.M) { testbed.Main(m) }

// Whether a request that fits the schema is accepted also depends on the bank's state, so that is no check here.
const checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_headers_conformance," +
	"response_schema_conformance,negative_data_rejection,missing_required_header,ignored_auth,unsupported_method"

func TestEachAPIKeepsToItsDocument(t *testing.T) {
	bank := drive.On(t, testbed.NewBank(t))
	customers := bank.NewCustomers(sandboxclient.NewCustomers{Balance: 1_000_000_000, Count: new(3), TokenTTLSeconds: new(7200)})
	payer, payee, leaver := customers[0], customers[1], customers[2]
	paid := payer.Pay(payee, 1000)
	payer.Send(rand.Text(), payer.Request(writeclient.Destination{BankCode: "088", AccountNumber: "1109999"}, 500))
	// Made-up ids find nothing, so a second pass names things that exist.
	existing := fmt.Sprintf(realIDs, payer.AccountID, paid.TransferID, payee.CustomerID)
	bookkeeper := drive.Must(bank.NewBackEnd("ledger:read", "ledger:post", "ledger:debit_customers").SignIn(t.Context()))(t).AccessToken
	operator := bank.Operators[drive.Maker].Token

	for _, api := range []struct {
		name, document, address, token, settings string
		flags                                    []string
	}{
		{"ledger", "ledger", bank.Addresses.Ops, bookkeeper, "", nil}, // first, since its token lasts only 15 minutes
		{"write", "write", bank.Addresses.Write, payer.Token, "", []string{"--exclude-operation-id", "deleteSession"}},
		{"write with real ids", "write", bank.Addresses.Write, payer.Token, existing, []string{"--include-path-regex", `\{id\}`}},
		{"signing out", "write", bank.Addresses.Write, leaver.Token, "", []string{"--include-operation-id", "deleteSession"}},
		{"read", "read", bank.Addresses.Read, payer.Token, versionUnmet, []string{"--exclude-operation-id", "streamAccounts"}}, // whose reply does not end
		{"read with real ids", "read", bank.Addresses.Read, payer.Token, existing + versionUnmet, []string{"--include-path-regex", `\{id\}`}},
		{"network", "network", bank.Addresses.Network, "", "", nil},
		// Left out are the switches that stop the bank or lose replies, and signing up customers by the thousand.
		{"sandbox", "sandbox", serveSandboxAPI(t, bank), "", "", []string{"--exclude-path-regex", `^/sandbox/(parts/|forward/|customers)`}},
		{"ops with real ids", "ops", bank.Addresses.Ops, operator, existing, []string{"--include-path-regex", `/(accounts|transfers|customers)/\{id\}`}},
		{"ops", "ops", bank.Addresses.Ops, operator, "", []string{"--exclude-operation-id", "disableOperator"}},
		{"disabling", "ops", bank.Addresses.Ops, bank.Operators[drive.Checker].Token, "", []string{"--include-operation-id", "disableOperator"}},
	} {
		t.Run(api.name, func(t *testing.T) {
			dir := t.TempDir()
			require.NoError(t, os.WriteFile(filepath.Join(dir, "schemathesis.toml"), []byte(api.settings), 0o600))
			ctx, cancel := context.WithTimeout(t.Context(), 20*time.Minute)
			defer cancel()
			args := append([]string{
				"--no-color", "run", filepath.Join(testbed.Root(), "contracts", "openapi", api.document+".yaml"), "--url", "http://" + api.address,
				"--checks", checks, "--max-examples", cmp.Or(os.Getenv("EXAMPLES"), "30"), "--seed", cmp.Or(os.Getenv("SEED"), "1"),
				"--max-redirects", "0", "--request-timeout", "30", "--continue-on-failure", "--suppress-health-check", "all",
			}, api.flags...)
			if api.token != "" {
				args = append(args, "--header", "Authorization: Bearer "+api.token)
			}
			fuzzer := exec.CommandContext(ctx, testbed.Schemathesis(t), args...)
			fuzzer.Dir, fuzzer.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "PYTHONUTF8=1"} // and so no proxy
			said, err := fuzzer.CombinedOutput()
			if assert.NoError(t, err, "%s", said) {
				t.Log(string(said[strings.LastIndex(string(said), "Test cases:"):]))
			}
		})
	}
	reopened := opsclient.ModeChange{Mode: opsclient.ModeNameNormal, Reason: "The fuzzing is over", Override: true}
	assert.Equal(t, "200", drive.Result(bank.Ops(drive.Maker).SetModeWithResponse(t.Context(), reopened)))
	bank.CheckBooks()
}

const realIDs = `
[[operations]]
include-path-regex = '/accounts/\{id\}'
parameters = {id = %q}
[[operations]]
include-path-regex = '/transfers/\{id\}'
parameters = {id = %q}
[[operations]]
include-path-regex = '/customers/\{id\}'
parameters = {id = %q}
`

// A min_version that the account has not reached is answered with 503.
const versionUnmet = `
[[operations]]
include-operation-id = "getBalance"
checks.not_a_server_error.expected-statuses = ["2xx", "4xx", "503"]
`

func serveSandboxAPI(t *testing.T, bank drive.Bank) (address string) {
	app := httpapi.New(httpapi.Config{Log: slog.Default(), OpenAPI: openapi.Sandbox, Ready: func(context.Context) error { return bank.AllRunning() }})
	bank.Register(app)
	listener := drive.Must(new(net.ListenConfig).Listen(t.Context(), "tcp", testbed.FreeAddress(t)))(t)
	go func() { _ = httpapi.Serve(t.Context(), app, listener) }()
	return listener.Addr().String()
}
