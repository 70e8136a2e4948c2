package drive

import (
	"crypto/rand"
	"net/http"

	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client"
	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/readclient"
	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/deploy/sandbox"
)

// Customer is a customer's app, with one of their accounts chosen.
type Customer struct {
	sandboxclient.Customer
	bank        Bank
	write, read string
}

// WritingTo returns the same customer, using another instance of the write service.
func (c Customer) WritingTo(address string) *Customer {
	c.write = address
	return &c
}

// ReadingFrom returns the same customer, using another instance of the read service.
func (c Customer) ReadingFrom(address string) *Customer {
	c.read = address
	return &c
}

// WithToken returns the same customer, sending another token.
func (c Customer) WithToken(token string) *Customer {
	c.Token = token
	return &c
}

// WithNewAccount returns the same customer, with a new account chosen.
func (c Customer) WithNewAccount(currency string, balance int64) *Customer {
	t := c.bank.t
	t.Helper()
	opened := Must(c.bank.Ops(Maker).OpenAccountWithResponse(t.Context(), c.CustomerID, opsclient.NewAccount{Currency: &currency}))(t)
	require.NotNil(t, opened.JSON201, "%s", opened.Body)
	c.AccountID, c.AccountNumber = opened.JSON201.AccountID, opened.JSON201.AccountNumber
	require.NoError(t, c.bank.Fund(t.Context(), c.AccountID, balance))
	return &c
}

// Write returns the write service's API.
func (c Customer) Write() *writeclient.ClientWithResponses {
	return &writeclient.ClientWithResponses{ClientInterface: &writeclient.Client{
		Server: "http://" + c.write, Client: heldToContract{c.bank.t, writeContract},
		RequestEditors: []writeclient.RequestEditorFn{client.Bearer(c.Token)},
	}}
}

// Read returns the read service's API.
func (c Customer) Read() *readclient.ClientWithResponses {
	return &readclient.ClientWithResponses{ClientInterface: &readclient.Client{
		Server: "http://" + c.read, Client: heldToContract{c.bank.t, readContract},
		RequestEditors: []readclient.RequestEditorFn{client.Bearer(c.Token)},
	}}
}

// Destination returns the customer's account as others name it.
func (c Customer) Destination() writeclient.Destination {
	return writeclient.Destination{BankCode: c.BankCode, AccountNumber: c.AccountNumber}
}

// Request returns a request to send won from the customer's account.
func (c Customer) Request(to writeclient.Destination, amount int64) writeclient.TransferRequest {
	return writeclient.TransferRequest{SourceAccountID: c.AccountID, Destination: to, Amount: amount, Currency: "KRW"}
}

// TrySend posts a transfer. Any goroutine may call it.
func (c Customer) TrySend(key string, request writeclient.TransferRequest) (*writeclient.CreateTransferReply, error) {
	return c.Write().CreateTransferWithResponse(c.bank.t.Context(), &writeclient.CreateTransferParams{IdempotencyKey: key}, request)
}

// Send posts a transfer, and returns whatever the answer is.
func (c Customer) Send(key string, request writeclient.TransferRequest) *writeclient.CreateTransferReply {
	c.bank.t.Helper()
	return Must(c.TrySend(key, request))(c.bank.t)
}

// Device returns the customer's device, ready to sign.
func (c Customer) Device() client.Device { return Must(sandbox.DeviceOf(c.Customer))(c.bank.t) }

// SendSigned posts a transfer with a signature.
func (c Customer) SendSigned(key string, request writeclient.TransferRequest, signature string) *writeclient.CreateTransferReply {
	t := c.bank.t
	t.Helper()
	return Must(c.Write().CreateTransferWithResponse(t.Context(), &writeclient.CreateTransferParams{IdempotencyKey: key, TransferSignature: &signature}, request))(t)
}

// Pay sends money under a new key, and fails the test unless it is posted.
func (c Customer) Pay(to *Customer, amount int64) writeclient.Transfer {
	c.bank.t.Helper()
	sent := c.Send(rand.Text(), c.Request(to.Destination(), amount))
	require.Equal(c.bank.t, http.StatusCreated, sent.StatusCode(), "%s", sent.Body)
	return *sent.JSON201
}

// Account returns the account as the ledger has it now.
func (c Customer) Account() opsclient.Account {
	t := c.bank.t
	t.Helper()
	read := Must(c.bank.Ops(Maker).GetAccountWithResponse(t.Context(), c.AccountID))(t)
	require.NotNil(t, read.JSON200, "%s", read.Body)
	return *read.JSON200
}

// Balance returns what the read service says, at a version or later.
func (c Customer) Balance(minVersion int64) readclient.Balance {
	t := c.bank.t
	t.Helper()
	read := Must(c.Read().GetBalanceWithResponse(t.Context(), c.AccountID, &readclient.GetBalanceParams{MinVersion: &minVersion}))(t)
	require.NotNil(t, read.JSON200, "%s", read.Body)
	return *read.JSON200
}

// UsedToday returns how much of the daily limit is used.
func (c Customer) UsedToday() int64 {
	t := c.bank.t
	t.Helper()
	read := Must(c.Write().GetLimitsWithResponse(t.Context()))(t)
	require.NotNil(t, read.JSON200, "%s", read.Body)
	return read.JSON200.UsedToday
}

// TransferIn returns the transfer in a reply, whichever status it came with, or nil.
func TransferIn(reply *writeclient.CreateTransferReply) *writeclient.Transfer {
	switch {
	case reply.JSON201 != nil:
		return reply.JSON201
	case reply.ApplicationProblemJSON422 != nil:
		return &reply.ApplicationProblemJSON422.Transfer
	}
	return reply.JSON202
}
