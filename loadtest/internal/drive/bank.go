// Package drive lets tests use a running bank as its apps and operators do:
// over HTTP, through the generated clients. Every reply is held to its OpenAPI document.
package drive

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"io"
	"net/http"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client"
	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/loadtest/internal/books"
)

// The sandbox's operators.
const (
	Maker = iota
	Checker
	Support
)

// Bank is a bank as one test uses it.
type Bank struct {
	*sandbox.Bank
	t testing.TB
}

// On returns a test's way into a bank.
func On(t testing.TB, bank *sandbox.Bank) Bank { return Bank{bank, t} }

// NewCustomer returns a customer who is signed in, and has one account with a balance.
func (b Bank) NewCustomer(balance int64) *Customer {
	b.t.Helper()
	return b.NewCustomers(sandboxclient.NewCustomers{Balance: balance})[0]
}

// NewCustomers returns customers who are signed in.
func (b Bank) NewCustomers(wanted sandboxclient.NewCustomers) []*Customer {
	b.t.Helper()
	added, err := b.AddCustomers(b.t.Context(), wanted)
	require.NoError(b.t, err)
	customers := make([]*Customer, len(added))
	for i, c := range added {
		customers[i] = &Customer{Customer: c, bank: b, write: b.Addresses.Write, read: b.Addresses.Read}
	}
	return customers
}

// Ops returns the operator API as Maker, Checker or Support.
func (b Bank) Ops(operator int) *opsclient.ClientWithResponses {
	return b.OpsWith(b.Operators[operator].Token)
}

// OpsWith returns the operator API as whoever has a token.
func (b Bank) OpsWith(token string) *opsclient.ClientWithResponses {
	return &opsclient.ClientWithResponses{ClientInterface: &opsclient.Client{
		Server: "http://" + b.Addresses.Ops, Client: heldToContract{b.t, opsContract},
		RequestEditors: []opsclient.RequestEditorFn{client.Bearer(token)},
	}}
}

// Ledger returns a connection to the database, as its owner, until the test ends.
func (b Bank) Ledger() *pgx.Conn {
	b.t.Helper()
	conn, err := pgx.Connect(b.t.Context(), b.OwnerURL())
	require.NoError(b.t, err)
	b.t.Cleanup(func() { _ = conn.Close(context.Background()) })
	return conn
}

// Metrics returns what a private listener serves at /metrics.
func Metrics(t require.TestingT, address string) string {
	request, err := http.NewRequestWithContext(context.Background(), http.MethodGet, "http://"+address+"/metrics", nil)
	require.NoError(t, err)
	reply, err := (&http.Transport{DisableKeepAlives: true, ResponseHeaderTimeout: time.Minute}).RoundTrip(request)
	require.NoError(t, err)
	defer reply.Body.Close()
	text, err := io.ReadAll(reply.Body)
	require.NoError(t, err)
	return string(text)
}

// CheckBooks fails the test unless the whole ledger is sound.
func (b Bank) CheckBooks() {
	b.t.Helper()
	require.NoError(b.t, books.Check(b.t.Context(), b.OwnerURL()))
}

// Eventually waits until a check passes. The deadline is far beyond any promise,
// so that a slow machine fails nothing.
func Eventually(t testing.TB, check func(c *assert.CollectT)) {
	t.Helper()
	require.EventuallyWithT(t, check, time.Minute, 50*time.Millisecond)
}

// Must takes a call's results, and returns a function that fails a test on the error.
func Must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		require.NoError(t, err)
		return value
	}
}

// NewOperator returns a new operator, with their token.
func (b Bank) NewOperator(roles ...opsclient.Role) opsclient.Operator {
	b.t.Helper()
	return Must(b.AddOperator(b.t.Context(), opsclient.NewOperator{Name: rand.Text(), Roles: roles}))(b.t)
}

// NewKey returns a key for a device, and its public half as PEM.
func NewKey(t testing.TB) (*ecdsa.PrivateKey, string) {
	t.Helper()
	key := Must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))(t)
	return key, Must(sandbox.PublicPEM(key))(t)
}
